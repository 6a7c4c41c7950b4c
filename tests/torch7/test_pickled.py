"""Whatever the first release could pickle of the two dialects opens, and works."""

import pickle
from pathlib import Path

import pytest

from tensorlab import libtorch, torch7

# By name, a pickle of each: "torch7.Timer" is the class, and "Timer" is one of its objects.
STORED = pickle.loads(Path(__file__).with_name("dialects-0.1.pickle").read_bytes())


def opened(name):
    return pickle.loads(STORED[name])


@pytest.mark.parametrize("name", STORED)
def test_each_opens(name):
    thing = opened(name)
    owner, _, attribute = name.partition(".")
    dialect = {"torch7": torch7, "libtorch": libtorch}.get(owner)
    if dialect and attribute not in ("device", "dtype", "requires_grad"):  # those are bound
        assert thing == getattr(dialect, attribute)


def test_the_tools_carry_on():
    assert opened("CmdLine").parse(["a.t7"]) == {"rate": 0.5, "data": "a.t7"}
    assert opened("Tester").errors == ["EQ failed: 1 ~= 2"]
    assert torch7.Tester().add(opened("TestSuite")).run("builds") == 0
    assert opened("Timer").time() == {"real": 0, "user": 0, "sys": 0}
    assert torch7.random(opened("Generator")) == 1791095845
    assert libtorch.zeros([1], opened("TensorOptions")).scalar_type() == libtorch.kInt
    assert opened("libtorch tensor").to_tensorlab().tolist() == [1, 2]


def test_a_memory_file_is_read_and_written_from_where_it_was():
    file = opened("MemoryFile")
    assert file.readObject().totable() == [1, 2, 3]
    end = file.position()
    file.writeObject([[4]])
    assert file.seek(end).readObject() == [[4]]


def test_a_pickled_file_takes_no_object_for_one_that_it_wrote():
    file, table = torch7.MemoryFile(), [1]
    file.writeObject(table)
    twin = pickle.loads(pickle.dumps(file))
    table[0] = 2  # as would a new list, at the address of the old
    twin.writeObject(table)
    assert (twin.seek(1).readObject(), twin.readObject()) == ([1], [2])
