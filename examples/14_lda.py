"""
lda: telling three irises apart
===============================

Linear discriminant analysis finds the axes that best part known groups, and classes new rows.
"""

import pyfactominer as fm

iris = fm.load_dataset("iris")
fit = fm.lda("Species ~ .", data=iris)
fit.plot()

# %%
# The first axis does nearly all the work. Classed by a fit to the other 149, only three flowers
# go astray, and none is a setosa.

print(fm.confusion(fit, CV=True))

# %%
# More in :doc:`/lda`. Reference: :doc:`/api/lda`.
