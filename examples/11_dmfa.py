"""
DMFA: correlations within groups
================================

Over all 150 irises, wide sepals go with short petals. Within each species the opposite holds.
"""

import pyfactominer as fm

iris = fm.load_dataset("iris")
res = fm.DMFA(iris, num_fact="Species")

print(f"all: {iris['Sepal.Width'].corr(iris['Petal.Length']):.2f}")
for species in iris["Species"].cat.categories:
    print(f"{species}: {res.Cov[species].loc['Sepal.Width', 'Petal.Length']:.2f}")

# %%
# A PCA sees mostly the gaps between the species. DMFA centres and scales each species on its own,
# and finds that the four lengths grow together.

res.plot(choix="var")
fm.PCA(iris, quali_sup="Species").plot(choix="var", title="PCA of all the flowers together")

# %%
# More in :doc:`/multi-table`. Reference: :doc:`/api/DMFA`.
