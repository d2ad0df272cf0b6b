"""
Rotation: one theme for each axis
=================================

300 people answered 18 questions on how they drink tea. Rotating the first plane of the MCA ties
each question to one axis, as far as that can be done.
"""

import pyfactominer as fm

tea = fm.load_dataset("tea")
mca = fm.MCA(tea.iloc[:, :18])
res = fm.rotate(mca)
res.plot_rotation()

# %%
# Where the tea is bought, in what form and at what price move further to axis 2. That leaves axis
# 1 more to the occasions for drinking it. The plane explains just what it did before.

print(mca.eig.iloc[:2, 2].round(2).tolist(), res.eig.iloc[:2, 2].round(2).tolist())
res.plot_criterion()

# %%
# More in :doc:`/rotation`. Reference: :doc:`/api/rotate`.
