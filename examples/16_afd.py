"""
AFD: variance between and within
================================

Factorial discriminant analysis splits the covariance V into B, between the groups, and W, within
them. An axis's power is the share of its variance that lies between the groups.
"""

import numpy as np

import pyfactominer as fm

res = fm.AFD(fm.load_dataset("iris"), "Species")
print(np.allclose(res.V, res.B + res.W))
print(res.power.round(2).to_dict())
res.plot(choix="var")

# %%
# The first axis is the size of the petals, and 97% of its variance is between the species. The
# second, nearer to the width of the sepals, adds little.

res.plot()

# %%
# :doc:`/course-discriminant` works this out by hand. Reference: :doc:`/api/AFD`.
