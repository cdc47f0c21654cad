import pickle
import signal
import threading

import numpy as np
import pytest
from lifeloom import Pattern

GLIDER = Pattern("bo$2bo$3o!")


def test_a_pattern_is_a_value_at_any_size():
    far = GLIDER.advance(2**70)
    assert far == GLIDER.shift(2**68, 2**68) != GLIDER
    assert (far.generation, far.population, far.bounds[0]) == (2**70, 5, 2**68)
    assert (
        len({far, pickle.loads(pickle.dumps(far)), GLIDER, GLIDER.rotate(4), GLIDER.mirror().mirror()}) == 2
    )
    assert pickle.loads(pickle.dumps(far)).generation == 2**70
    gun = Pattern("Gosper glider gun").advance(10**15)
    assert (gun[:100, :100] | gun[100:, :] | gun[:, 100:]) == gun


def test_set_operations_and_slices_are_those_of_sets():
    def cells(pattern):
        return set(map(tuple, pattern.cells().tolist()))

    a, b = Pattern("C1/a_1"), Pattern("C1/a_2").shift(-3, 5)
    for operation in ["__or__", "__and__", "__sub__", "__xor__"]:
        assert cells(getattr(a, operation)(b)) == getattr(cells(a), operation)(cells(b))
    assert cells(b[-1:4, 7:]) == {(x, y) for x, y in cells(b) if -1 <= x < 4 and y >= 7}
    assert cells(a.rotate()) == {(-y, x) for x, y in cells(a)}
    assert (GLIDER[1, 0], GLIDER[0, 0], bool(GLIDER[5:2, :]), Pattern.from_cells(b.cells())) == (
        1,
        0,
        False,
        b,
    )


def test_a_board_steps_as_numpy_would():
    board = np.random.default_rng(1).integers(0, 2, (45, 70))
    ours = Pattern.from_array(board, "Life:T70,45").advance(20).to_array()
    for _ in range(20):
        square = sum(np.roll(board, (dy, dx), (0, 1)) for dy in (-1, 0, 1) for dx in (-1, 0, 1))
        board = (square == 3) | ((square == 4) & (board == 1))
    assert np.array_equal(ours, board)
    assert Pattern.from_array([[1, 2, 3]], "WireWorld").advance().to_array().tolist() == [[2, 3, 3]]
    assert (Pattern().to_array().shape, Pattern.from_cells([]).cells().shape) == ((0, 0), (0, 2))


def test_files_findings_and_pictures(tmp_path):
    GLIDER.save(tmp_path / "a.mc.gz")
    assert Pattern.load(tmp_path / "a.mc.gz") == Pattern(GLIDER.rle()) == GLIDER
    assert Pattern("xq4_153").identify()["name"] == "glider"
    assert GLIDER.trace()["recurrences"] == [{"after": 4, "displacement": [1, 1]}]
    assert GLIDER._repr_png_().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("call", "error", "says"),
    [
        (lambda: Pattern("bo$2b?o!"), ValueError, "1:6: '.' has no meaning"),
        (lambda: Pattern("glidr"), ValueError, "did you mean"),
        (lambda: Pattern("o!", "B9/S"), ValueError, "a cell has 8"),
        (lambda: Pattern.load("missing.rle"), FileNotFoundError, "missing.rle"),
        (lambda: Pattern.from_array([[256]]), ValueError, "from 0 to 1"),
        (lambda: Pattern.from_cells([[0.5, 1]]), ValueError, "whole numbers"),
        (lambda: GLIDER.advance(-1), ValueError, "not negative"),
        (lambda: (GLIDER | GLIDER.shift(10**9, 10**9)).to_array(), MemoryError, "memory limit"),
    ],
)
def test_errors_are_exceptions_with_our_messages(call, error, says):
    with pytest.raises(error, match=says):
        call()


def test_another_thread_runs_during_a_long_call_and_ctrl_c_ends_it():
    threading.Timer(0.2, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        Pattern("2o$b2o$bo!", "Replicator:T999,999").advance(10**15)
