"""
hclust and kmeans: finding the species
======================================

Would clustering find the three species of iris, if it weren't told of them?
"""

import pandas as pd

import pyfactominer as fm

iris = fm.load_dataset("iris")
flowers = iris.iloc[:, :4]

tree = fm.hclust(fm.dist(flowers), "ward.D2")
tree.plot(k=3, labels=False)
print(pd.crosstab(iris["Species"], fm.cutree(tree, k=3).rename("cluster")))

# %%
# Both methods find setosa whole, and put over a quarter of virginica with versicolor.

km = fm.kmeans(flowers, 3, nstart=25, seed=42)
km.plot()
print(pd.crosstab(iris["Species"], km.cluster.rename("cluster")))

# %%
# More in :doc:`/clustering`. Reference: :doc:`/api/hclust`, :doc:`/api/kmeans`.
