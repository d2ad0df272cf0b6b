import pytest

from pyfactominer import list_datasets, load_dataset


def test_each_call_gives_a_fresh_frame():
    first = load_dataset("iris")
    first.iloc[0, 0] = -1
    assert load_dataset("iris").iloc[0, 0] == 5.1


def test_underscores_stand_for_dots():
    assert load_dataset("poison_text").equals(load_dataset("poison.text"))


@pytest.mark.parametrize("name", ["decatlon", "../decathlon"])
def test_a_wrong_name_offers_the_nearest(name):
    with pytest.raises(ValueError, match="Did you mean 'decathlon'"):
        load_dataset(name)


def test_every_data_set_has_a_licence():
    assert list_datasets()["credit"].str.endswith("GPL-2.0-or-later").all()
