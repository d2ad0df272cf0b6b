"""
qda: a curved boundary
======================

Can height and shoe size tell a person's sex? The 24 men of this table vary more than the 60 women,
so `qda` gives each group a covariance matrix of its own.
"""

import matplotlib.pyplot as plt
import numpy as np

import pyfactominer as fm

people = fm.load_dataset("footsize")
fits = {"lda": fm.lda("sex ~ .", people), "qda": fm.qda("sex ~ .", people)}

height, shoe = np.meshgrid(np.linspace(150, 195, 100), np.linspace(34, 48, 100))
grid = {"size": height.ravel(), "footsize": shoe.ravel()}

_, ax = plt.subplots(figsize=(7.5, 4.8), layout="constrained")
for sex, rows in people.groupby("sex", observed=True):
    ax.scatter(rows["size"], rows["footsize"], label=sex, alpha=0.6)
for (name, fit), style in zip(fits.items(), ["dashed", "solid"], strict=True):
    male = fit.predict(grid).posterior["M"].to_numpy().reshape(height.shape)
    ax.contour(height, shoe, male, levels=[0.5], colors="black", linestyles=style)
    ax.plot([], [], color="black", linestyle=style, label=f"{name}: even odds")
ax.set(xlabel="Height (cm)", ylabel="Shoe size")
ax.legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False)

# %%
# The boundary bends, but mostly where there is nobody. So the extra parameters gain nothing here:
# under leave-one-out, each rule misses 6 of the 84.

for name, fit in fits.items():
    print(f"{name}: {fm.confusion(fit, CV=True).error:.1%} of errors")

# %%
# More in :doc:`/lda`. Reference: :doc:`/api/qda`.
