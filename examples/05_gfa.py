"""
GFA: why PCA centres
====================

General factor analysis fits axes through the origin to a table as it stands. Here it takes the
four lengths of 150 iris flowers.
"""

import pyfactominer as fm

flowers = fm.load_dataset("iris").iloc[:, :4]
res = fm.GFA(flowers)
print(res.eig.iloc[:, 1].round(1).tolist())
res.plot(label="none")

# %%
# The first axis holds nearly everything, because it runs from the origin to the cloud: it says
# that lengths are positive. Centre the table, and the axes describe how flowers differ. That is
# an unscaled PCA.

centred = fm.GFA(flowers - flowers.mean())
print(centred.eig.iloc[:, 1].round(1).tolist())
print(fm.PCA(flowers, scale_unit=False).eig.iloc[:, 1].round(1).tolist())
centred.plot(label="none")

# %%
# :doc:`/course-pca` has the formulas. Reference: :doc:`/api/GFA`.
