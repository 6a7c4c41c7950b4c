"""`x.permute?` gives an example and says what happens to memory; `x.permute??` gives the source."""

import inspect
import re

import pytest

import tensorlab

PUBLIC = {f"torch.{name}": getattr(tensorlab, name) for name in tensorlab.__all__}
PUBLIC |= {f"x.{name}": it for name, it in vars(tensorlab.Tensor).items() if name[0] != "_"}
FUNCTIONS = {name: it for name, it in PUBLIC.items() if inspect.isfunction(it)}
MEMORY = re.compile(r"\b(views?|cop(y|ies)|in place|new storage|shar(es|ing)|itself)\b", re.I)


def test_every_function_has_an_example():
    assert [name for name, it in FUNCTIONS.items() if ">>>" not in (it.__doc__ or "")] == []


def test_every_function_that_gives_tensors_says_view_copy_or_in_place():
    giving = {
        name: " ".join(it.__doc__.split())
        for name, it in FUNCTIONS.items()
        if "Tensor" in str(it.__annotations__.get("return"))
    }
    assert len(giving) > 400
    assert [name for name, doc in giving.items() if not MEMORY.search(doc)] == []


@pytest.mark.parametrize(("method", "word"), [("permute", "Geometry.permute"), ("sin_", "np.sin")])
def test_a_method_shows_its_real_source(method, word):
    assert word in inspect.getsource(getattr(tensorlab.ones(1), method))
