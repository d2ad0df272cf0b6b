"""Formulas against R's model.matrix: names, order, coding, and the coding of new rows."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pyfactominer.r.live import session
from pyfactominer.tables.formulas.design import fit_formula
from tests.parity.check import assert_same


def table(rows=60, seed=0):
    random = np.random.default_rng(seed)

    def drawn(levels):
        return random.permutation(np.resize(levels, rows))

    return pd.DataFrame(
        {
            "g": drawn(["u", "v", "w"]),
            "x": random.uniform(1, 2, rows),
            "y": random.uniform(1, 2, rows),
            "a b": random.normal(size=rows),
            "Durée.totale": random.uniform(3, 9, rows),
            "100m": random.integers(9, 14, rows),
            "f": drawn(["b", "A"]),
            "h": pd.Categorical(drawn(["p", "q", "r"]), ["r", "p", "q"]),
            "o": pd.Categorical(drawn(list("edcbaf")), list("edcbaf"), ordered=True),
            "b": drawn([True, False]),
            "k": drawn([1, 2.5, 10]),
        },
        index=[f"row {number}" for number in range(rows)],
    )


# Columns of truths reach R as factors, so they are turned back.
FRAME = """
data$b <- as.logical(data$b); new$b <- as.logical(new$b)
frame <- model.frame(as.formula(text), data); layout <- terms(frame)
less <- function(x) x[, colnames(x) != "(Intercept)", drop = FALSE]
"""
FITTED = FRAME + "less(model.matrix(layout, frame))"
NEW = f"""{FRAME} right <- delete.response(layout)
less(model.matrix(right, model.frame(right, new, xlev = .getXlevels(layout, frame))))"""

TERMS = """. | . - x | . - f - `a b` | x * f * h | f:h | f:h - 1 | x:f | x:f - 1 | x + x:f - 1
| 0 + x + f + h | b - 1 | x:b | x/f | (x + y)/f | f/h/x | f %in% h | x + y %in% (f + h)
| (x + y + f)^2 | (f + h + x + b)^3 | (. - o - k)^2 | x^2 | f:x + x | -x + y | f - 1 + 1 | f - 0
| -1 + o + h | x + (f - 1) | f - (x - 1) | x * y - y:x | x:(y + f) + (x + y):(f + h) | o * f
| o:f | (x + y) * (f + h) | log(x) + . | x:y + x:y:f | x:f:h + x:y:f | x + f:h + y:f:h | x:y + y:f
| x:h + h:f | `a b`:f + `x` + Durée.totale + `100m` | +x + +y | h + x:h - 1 | x:x + f:f"""
VARIABLES = """log(Durée.totale) | log(x,2)+log(y,base=10)+log(base=3,x=k) | log(`a b`+9)
| sqrt(x)+exp(y)+abs(`a b`)+log10(x)+log2(x)+log1p(x)+expm1(x)+sign(`a b`)
| sin(pi*x)+cos(x)+tan(x)+asin(x/2)+acos(x/2)+atan(x)+tanh(x)+asinh(x)
| floor(3*`a b`)+ceiling(3*`a b`)+trunc(3*`a b`)+pmin(x,y)+pmax(x,1.5)
| I( x^2 )+I(x**3)+I(x/y)+I(-x^2)+I(2^-x)+I(x^y^2)+I(x-y-k)+I(x/y*k)+I((x+y)*2)+I(-x*y)
| I(x*y+1e5-0.0001)+I(100000*x+123456)+I(2L*x)+I(.5*x+1.50)+I(x*0.00012)+I(x/3.14159265358979312)
| I(`100m`%%2)+I(`a b`%/%0.5)+I(-`100m`%%3) | I(x>1.5)+I(x>1.5&y<=1.5)+I(!b)+I(!x>1.2&b)
| I(b*x)+I(f=='A')+I(h!="p")+I(o>="c")+I(k==2.5)+I(b==TRUE)+I(b==T) | (x>1.5)+(!b)
| I(k%in%c(1,10))+I(h%in%c("p","r")) | factor(k)+as.factor(b)+factor(`100m`):x | I(f)+factor(o)
| ordered(k)+factor(h,ordered=TRUE) | factor(k,levels=c(10,1,2.5),labels=c('A','B','C'))
| relevel(h,ref='q')+relevel(factor(k),2) | as.numeric(h)+as.numeric(b)
| ifelse(x>1.5,y,0)+ifelse(b,"yes","no") | scale(x)+scale(y,scale=FALSE)+scale(k,center=FALSE)
| scale(x,center=1,scale=2) | poly(x,2)+poly(y,1)+poly(k,2,raw=TRUE) | poly(Durée.totale,degree=5)*f
| poly(x,2):poly(y,3) | poly(log(x),2):h"""
RIGHT_SIDES = [side.strip() for side in f"{TERMS}|{VARIABLES}".split("|")] + ["I(x>1.8|b)"]


@pytest.mark.parametrize("right", RIGHT_SIDES)
def test_model_matrix_of_fitted_and_of_new_rows(right):
    data, new = table(), table(12, seed=1)
    model, values = fit_formula(f"g ~ {right}", data), {"text": f"g ~ {right}", "data": data}
    assert_same(model.matrix, session.run(FITTED, new=new, **values))
    assert_same(model.design.matrix(new.iloc[:, ::-1]), session.run(NEW, new=new, **values))
    assert_same(model.design.matrix(data.iloc[[7]]), model.matrix.iloc[[7]])


@pytest.mark.parametrize("text", ["factor(k) ~ .", "as.factor(k) ~ . - g", "I(x > 1.5) ~ ."])
def test_dot_leaves_out_what_the_response_reads(text):
    data = table()
    assert_same(fit_formula(text, data).matrix, session.run(FITTED, text=text, data=data, new=data))


@pytest.mark.parametrize("right", ["x + f", "y + h - x", "scale(x) + log(`a b`)", "is.na(f) + x"])
def test_rows_with_gaps_are_dropped(right):
    data = table()
    data.loc[["row 3", "row 9"], "x"], data.loc["row 4", "f"] = np.nan, None
    with pytest.warns(UserWarning, match="Dropped"):
        ours = fit_formula(f"g ~ {right}", data).matrix
    assert_same(ours, session.run(FITTED, text=f"g ~ {right}", data=data, new=data))


def test_statistics_are_rs_on_fitted_rows_and_unlike_rs_are_kept_for_new_ones():
    data = table()
    text = "g ~ I((x - mean(x))/sd(x)) + I((y - min(y))/max(y)) + I(k > median(k))"
    model, new = fit_formula(text, data), data.iloc[:9]
    assert_same(model.matrix, session.run(FITTED, text=text, data=data, new=new))
    assert_same(model.design.matrix(new), model.matrix.iloc[:9])
    theirs = session.run(NEW, text=text, data=data, new=new)
    assert np.abs(theirs - model.matrix.iloc[:9]).max(axis=None) > 0.05


SIDES = st.recursive(
    st.sampled_from(["x", "y", "f", "h", "b", "ordered(k)"]),
    lambda side: (
        st.builds("{} {} {}".format, side, st.sampled_from([*"++*:/", "%in%"]), side)
        | st.builds("({})".format, side)
        | st.builds("({})^2".format, side)
    ),
    max_leaves=7,
)


@settings(max_examples=150)
@given(SIDES, st.sampled_from(["", " - 1", " - f:h", " - x:f + 0"]))
def test_any_mix_of_operators(side, ending):
    data, text = table(12), f"g ~ {side}{ending} + `a b`"
    assert_same(fit_formula(text, data).matrix, session.run(FITTED, text=text, data=data, new=data))
