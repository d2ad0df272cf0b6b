import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import pyfactominer as fm
from pyfactominer.core.factorial import resampling
from pyfactominer.core.factorial.resampling import RowTrial
from pyfactominer.methods.choose_ncp import drawn_from
from tests.samples import random_table, x_table


def numbers(rank, seed=0, shape=(150, 12), noise=0.4):
    rng = np.random.default_rng(seed)
    signal = rng.normal(size=(shape[0], rank)) @ rng.normal(size=(rank, shape[1]))
    return pd.DataFrame(signal + noise * rng.normal(size=shape)).add_prefix("x")


def answers(rank, seed=0, variables=12):
    """Yes-or-no questions, each on one of `rank` independent traits."""
    rng = np.random.default_rng(seed)
    traits = rng.normal(size=(300, rank))[:, np.arange(variables) % rank] if rank else 0
    return pd.DataFrame(traits + 0.5 * rng.normal(size=(300, variables)) > 0).add_prefix("q")


def counts(rank, seed=0):
    rng = np.random.default_rng(seed)
    links = rng.choice([-1, 1], (14, rank)) @ rng.choice([-1, 1], (rank, 9))
    return rng.poisson(60 * (1 + 0.3 * links))


def mixed(rank, seed=0):
    table = answers(rank, seed)
    return table.astype(dict.fromkeys(table.columns[:6], float))


def resampled(res, **options):
    choice = fm.choose_ncp(res, resamples=60, **options)
    return choice["bootstrap"], choice["cross_validation"]


def decathlon():
    return fm.PCA(fm.load_dataset("decathlon").iloc[:, :10])


FITS = {
    "PCA": lambda rank, seed: fm.PCA(numbers(rank, seed)),
    "unscaled PCA": lambda rank, seed: fm.PCA(numbers(rank, seed), scale_unit=False),
    "wide PCA": lambda rank, seed: fm.PCA(numbers(rank, seed, (30, 600))),
    "CA": lambda rank, seed: fm.CA(counts(rank, seed)),
    "MCA": lambda rank, seed: fm.MCA(answers(rank, seed)),
    "FAMD": lambda rank, seed: fm.FAMD(mixed(rank, seed)),
}


@pytest.mark.parametrize("seed", [0, 1])
@pytest.mark.parametrize("rank", [0, 1, 3])
@pytest.mark.parametrize("name", FITS)
def test_resampling_finds_the_rank(name, rank, seed):
    assert resampled(FITS[name](rank, seed)) == (rank, rank)


def test_a_rank_beyond_the_first_axes_tried():
    assert resampled(fm.PCA(numbers(13, shape=(300, 60)))) == (13, 13)


def test_an_exact_rank():
    assert resampled(fm.PCA(numbers(2, noise=0))) == (2, 2)


def test_unequal_variances_are_not_axes():
    assert resampled(fm.PCA(numbers(0) * np.arange(1, 13), scale_unit=False)) == (0, 0)


def test_a_first_axis_that_resamples_often_miss_is_kept_by_the_permutation_test():
    choice = fm.choose_ncp(fm.PCA(fm.load_dataset("decathlon").iloc[:, :10], ind_sup="Karpov"))
    assert choice.stability.iloc[0] < 0.99
    assert (choice["bootstrap"], choice.p_value) == (1, 0.001)


def test_noise_says_why_it_has_no_axis():
    choice = fm.choose_ncp(fm.PCA(numbers(0)), resamples=20)
    assert choice.p_value > 0.01
    assert choice.reason("bootstrap").startswith("shuffled tables show as much structure")
    assert fm.choose_ncp(fm.GFA(numbers(1))).p_value is None


@pytest.mark.parametrize("most", [3, 300])
@pytest.mark.parametrize("name", ["PCA", "CA", "MCA", "FAMD"])
def test_counts_give_what_repeated_rows_give(name, most):
    make = {"PCA": numbers, "CA": counts, "MCA": answers, "FAMD": mixed}[name]
    table = pd.DataFrame(make(1)).iloc[:50, 3:9]
    repeats = np.random.default_rng(0).integers(1, most + 1, len(table))
    repeated = table.loc[table.index.repeat(repeats)].reset_index(drop=True)
    fits = getattr(fm, name)(table, row_w=fm.count_weights(repeats)), getattr(fm, name)(repeated)
    weighted, plain = (fm.choose_ncp(fit, resamples=20) for fit in fits)
    assert (str(weighted), weighted.p_value) == (str(plain), plain.p_value)
    assert_allclose(weighted.intervals, plain.intervals, atol=1e-9)


def test_a_long_table_is_sampled_and_its_intervals_are_for_all_its_rows():
    table = numbers(2, shape=(20_000, 6))
    whole, part = (fm.choose_ncp(fm.PCA(rows), resamples=100) for rows in (table, table[:5000]))
    assert whole["bootstrap"] == 2
    assert whole.reason("bootstrap").endswith("on 5,000 of the 20,000 rows")
    widths = [np.ptp(choice.intervals.iloc[0]) for choice in (whole, part)]
    assert widths[0] / widths[1] == pytest.approx(0.5, abs=0.15)


def test_intervals_are_as_wide_as_the_sampling_error():
    mixing = np.random.default_rng(0).normal(size=(5, 5))
    fits = [fm.PCA(numbers(0, seed, (400, 5)) @ mixing) for seed in range(100)]
    spread = np.std([fit.eig.iloc[:, 1] for fit in fits], axis=0)
    assert_allclose(np.ptp(fm.choose_ncp(fits[0]).intervals, axis=1), 3.92 * spread, rtol=0.3)


def awkward(numeric, factors):
    table = random_table(0, 40, numeric, factors)
    table.iloc[5, -1] = np.nan
    return table


WEIGHTS = np.arange(40) % 3
REFITS = {
    "PCA": lambda: fm.PCA(
        random_table(0, 42, 4), False, ind_sup=[0, 7], quanti_sup="x2", row_w=WEIGHTS / 7,
        col_w=[1, 2, 3],
    ),
    "CA": lambda: fm.CA(counts(2), row_sup=[0], row_w=np.arange(13) + 0.5, excl=fm.R[2]),
    "MCA": lambda: fm.MCA(awkward(0, 4), row_w=WEIGHTS, excl="b2", quali_sup="f1"),
    "averaged MCA": lambda: fm.MCA(awkward(0, 4), na_method="Average"),
    "FAMD": lambda: fm.FAMD(awkward(3, 2), row_w=WEIGHTS, sup_var="x1"),
    "FAMD of numbers": lambda: fm.FAMD(random_table(0, 40, 3)),
}  # fmt: skip


@pytest.mark.parametrize("name", REFITS)
def test_what_is_resampled_is_the_analysis_itself(name):
    res = REFITS[name]()
    sample = drawn_from(res, np.random.default_rng(0)).sample
    eigenvalues = sample.trial(sample.counts, sample.counts, 2).eigenvalues
    assert_allclose(eigenvalues[: len(res.eig)], res.eig["eigenvalue"], atol=1e-12)


def test_errors_are_those_of_leaving_each_variable_out():
    rng = np.random.default_rng(0)
    rows, vectors = rng.normal(size=(5, 7)), np.linalg.qr(rng.normal(size=(7, 2)))[0]
    error = 0
    for out in ([0], [1], [2, 3], [4, 5, 6]):
        scores = np.linalg.lstsq(np.delete(vectors, out, 0), np.delete(rows, out, 1).T)[0]
        error += np.square(rows[:, out] - (vectors[out] @ scores).T).sum()
    trial = RowTrial(np.ones(2), vectors, rows, (slice(2, 4), slice(4, 7)))
    assert trial.errors()[2] == pytest.approx(error)


def test_rules_on_eigenvalues():
    choice = fm.choose_ncp(decathlon(), threshold=50)
    assert (choice.threshold, choice["kaiser"], choice["elbow"]) == (2, 4, 2)
    assert fm.choose_ncp(decathlon(), 100)["threshold"] == 10
    assert resampling.elbow(np.array([9, 5, 3, 2.5, 1])) == 3
    assert resampling.elbow(np.array([0.4, 0.3, 0.2, 0.1])) is None
    assert resampling.above(np.array([1 + 1e-15, 1, 1]), 1) == 0


def test_the_answers_ignore_ncp_and_rotation():
    table = mixed(3)
    assert str(fm.choose_ncp(fm.FAMD(table, ncp=1), resamples=20)) == str(
        fm.choose_ncp(fm.FAMD(table, ncp=9), resamples=20)
    )
    assert fm.choose_ncp(fm.rotate(decathlon(), 3)).eig.equals(decathlon().eig)


def test_costly_rules_run_only_when_read_and_once(monkeypatch):
    runs, original = [], resampling.bootstrap
    monkeypatch.setattr(resampling, "bootstrap", lambda *a: runs.append(1) or original(*a))
    choice = fm.choose_ncp(decathlon(), resamples=20)
    assert choice["kaiser"] and "bootstrap" in choice and not runs
    assert str(choice) == str(pickle.loads(pickle.dumps(choice)))
    assert len(runs) == 1


def test_seed():
    first, again, other = (fm.choose_ncp(decathlon(), 80, 20, seed) for seed in (1, 1, 2))
    assert first.errors.equals(again.errors) and again.intervals.equals(first.intervals)
    assert not first.errors.equals(other.errors) and not first.intervals.equals(other.intervals)


@pytest.mark.parametrize(
    ("fit", "rule", "reason"),
    [
        (lambda: fm.PCA(x_table()), "bootstrap", "at least 10 individuals"),
        (lambda: fm.PCA(x_table()[["a", "b"]]), "elbow", "at least 3 eigenvalues"),
        (lambda: fm.PCA(numbers(1)[["x0"]]), "kaiser", "only one eigenvalue"),
        (lambda: fm.PCA(numbers(1)[["x0"]]), "cross_validation", "only one axis"),
        (lambda: fm.PCA(numbers(1, shape=(501, 501))), "bootstrap", "too large"),
        (lambda: fm.CA(counts(1) / 7), "cross_validation", "not whole counts"),
        (lambda: fm.MCA(random_table(0, 30, 0, 1)), "cross_validation", "two variables"),
        (lambda: fm.GFA(numbers(1)), "bootstrap", "PCA, CA, MCA and FAMD only"),
    ],
)
def test_a_rule_with_no_answer_says_why(fit, rule, reason):
    choice = fm.choose_ncp(fit(), resamples=20)
    assert choice[rule] is None
    (line,) = (line for line in str(choice).split("\n") if line.startswith(rule))
    assert "no answer" in line and reason in line


def test_chart():
    choice = fm.choose_ncp(decathlon())
    ax = choice.plot()
    marks = {text.get_text(): text.get_position()[0] for text in ax.texts if ":" in text.get_text()}
    assert marks == {
        "1: bootstrap, cross-validation": 1.5,
        "2: elbow": 2.5,
        "4: kaiser": 4.5,
        "5: threshold": 5.5,
    }
    assert_allclose(np.array(ax.collections[0].get_segments())[:, :, 1], choice.intervals)
    legend = fm.plot(fm.choose_ncp(fm.PCA(x_table())), ncp=2).get_legend()
    assert "bootstrap" in legend.get_texts()[-1].get_text()


def test_refusals():
    with pytest.raises(ValueError, match="percentage above 1"):
        fm.choose_ncp(decathlon(), 0.8)
    with pytest.raises(ValueError, match="resamples must be a whole number from 20"):
        fm.choose_ncp(decathlon(), resamples=5)
    with pytest.raises(TypeError, match="not a DataFrame"):
        fm.choose_ncp(x_table())
    with pytest.raises(KeyError, match="Did you mean 'kaiser'"):
        fm.choose_ncp(decathlon())["Kaiser"]
