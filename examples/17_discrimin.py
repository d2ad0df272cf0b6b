"""
discrimin: do jobs differ in their tea?
=======================================

`discrimin` also takes categorical columns. Can 18 answers about tea part seven kinds of job?
"""

import pyfactominer as fm

tea = fm.load_dataset("tea")
res = fm.discrimin(tea.iloc[:, :18], tea["SPC"])
print(res.eig.round(2).tolist())
res.plot(choix="li")

# %%
# The groups overlap widely, and with so many categories any groups would part a little. The
# permutation test deals the jobs out at random, and none of its 999 deals does as well.

test = fm.randtest(res, nrepet=999, seed=1)
print(test.pvalue)
test.plot()

# %%
# More in :doc:`/lda`. Reference: :doc:`/api/discrimin`.
