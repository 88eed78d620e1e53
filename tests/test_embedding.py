"""Threads, forks, signals and memory, as a long-running program meets them."""

import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from helpers import assert_same_bits, run_python, similar

import n4m_metrics as nm

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc, forks or sets limits")
PRELUDE = """
        import os, resource, signal, threading, time, numpy as np, n4m_metrics as nm
        rng = np.random.default_rng(0)
        def megabytes(field):
            line = next(line for line in open("/proc/self/status") if line.startswith(field))
            return int(line.split()[1]) / 1024
"""


def test_eight_threads_share_one_comparison(rng):
    batches = [(a.astype(str), b) for a, b in (similar(rng, 3000, 40 + i) for i in range(64))]
    shared = nm.Comparison()

    def work(batch):
        shared.__iadd__(nm.compare(*batch))
        assert shared.matching()
        assert 0 < shared["purity"] < 1
        return nm.adjusted_rand_index(*batch)

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(work, batches)) == [
            nm.adjusted_rand_index(*batch) for batch in batches
        ]
    assert_same_bits(shared, nm.compare(*map(np.concatenate, zip(*batches, strict=True))))


@linux_only
def test_a_forked_child_works_after_the_parent_used_threads():
    assert (
        run_python(
            PRELUDE
            + """
        nm.set_num_threads(4)
        a, b = rng.integers(0, 20, (2, 2_000_000))
        expected = nm.adjusted_rand_index(a, b)
        if os.fork() == 0:
            os._exit(7 if nm.adjusted_rand_index(a, b) == expected else 1)
        print(os.waitstatus_to_exitcode(os.wait()[1]))
    """
        )
        == "7"
    )


@linux_only
@pytest.mark.parametrize(
    "call",
    [
        "nm.pairwise([rng.integers(0, 9, 10**7, np.int8)] * 3000)",
        "nm.purity(zeros, zeros)",
    ],
    ids=["through cffi", "through the C helper"],
)
def test_ctrl_c_ends_a_call_that_would_take_many_minutes(call):
    """The signal comes from a thread, which also shows that the call has released the GIL."""
    assert (
        run_python(
            PRELUDE
            + f"""
        import mmap
        zeros = np.frombuffer(mmap.mmap(-1, 2**40, mmap.MAP_PRIVATE, mmap.PROT_READ), np.uint8)
        threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
        try:
            {call}
        except KeyboardInterrupt:
            print(nm.adjusted_rand_index([0, 0, 1], [1, 1, 0]))
    """,
            timeout=60,
        )
        == "1.0"
    )


@linux_only
def test_no_signal_is_lost_among_small_calls():
    """One that lands in a finaliser written in Python is printed and forgotten."""
    lost = run_python(
        PRELUDE
        + """
        a, lost = rng.integers(0, 5, 50), 0
        text = a.astype(str).tolist()
        signal.signal(signal.SIGALRM, signal.default_int_handler)
        nm.compare(text, a).table()
        for delay in rng.uniform(1e-5, 1e-3, 500):
            try:
                signal.setitimer(signal.ITIMER_REAL, delay)
                while signal.getitimer(signal.ITIMER_REAL)[0]:
                    nm.compare(text, a).table()
                time.sleep(0.1)
                lost += 1
            except KeyboardInterrupt:
                pass
        print(lost)
    """
    )
    assert lost == "0"


@linux_only
def test_a_handler_that_returns_lets_the_call_go_on_and_may_score():
    output = run_python(
        PRELUDE
        + """
        runs, inner = [rng.integers(0, 9, 10**6, np.int8)] * 40, []
        signal.signal(signal.SIGALRM, lambda *_: inner.append(nm.purity([0, 1], [0, 0])))
        signal.setitimer(signal.ITIMER_REAL, 0.005, 0.005)
        scores = nm.pairwise(runs)
        signal.setitimer(signal.ITIMER_REAL, 0)
        print(scores.min(), set(inner))
    """
    )
    assert output == "1.0 {0.5}"


@linux_only
def test_calls_work_where_writable_code_is_denied():
    """As under systemd's MemoryDenyWriteExecute. Ctrl-C must still get through."""
    output = run_python(
        """
        import ctypes, mmap, sys
        PR_SET_MDWE, REFUSE_EXEC_GAIN = 65, 1
        if ctypes.CDLL(None).prctl(PR_SET_MDWE, *map(ctypes.c_ulong, (REFUSE_EXEC_GAIN, 0, 0, 0))):
            print("unsupported")
            sys.exit()
        try:
            mmap.mmap(-1, 4096, prot=mmap.PROT_WRITE | mmap.PROT_EXEC)
        except PermissionError:
            print("denied")
        """
        + PRELUDE
        + """
        import pyarrow as pa
        print(nm.compare(pa.array(list("aab")), [0, 0, 1]).matching())
        runs = [rng.integers(0, 9, 10**7, np.int8)] * 3000
        threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
        try:
            nm.pairwise(runs)
        except KeyboardInterrupt:
            print("stopped")
    """
    )
    if output == "unsupported":
        pytest.skip("Linux has this setting from 6.3 on")
    assert output.splitlines() == ["denied", "{0: 'a', 1: 'b'}", "stopped"]


@linux_only
def test_a_child_forked_while_another_thread_reads_and_adds_can_do_both():
    statuses = run_python(
        PRELUDE
        + """
        a, b = rng.integers(0, 3000, (2, 20_000))
        shared, batch = nm.compare(a.astype(str), b), nm.compare(["1"], [1])
        done = threading.Event()
        def work():
            shared.__iadd__(batch)
            return len(shared.matching()) > 0
        def keep_working():
            while not done.is_set():
                work()
        (thread := threading.Thread(target=keep_working)).start()
        statuses = set()
        for _ in range(10):
            time.sleep(0.007)
            if os.fork() == 0:
                signal.alarm(30)
                os._exit(7 * work())
            statuses.add(os.waitstatus_to_exitcode(os.wait()[1]))
        done.set()
        thread.join()
        print(statuses)
    """
    )
    assert statuses == "{7}"


@linux_only
def test_a_memory_cap_gives_memory_error_and_loses_nothing():
    assert (
        run_python(
            PRELUDE
            + """
        a = rng.permutation(8_000_000)
        kept = nm.compare([0, 0, 1], [0, 0, 1])
        resource.setrlimit(resource.RLIMIT_AS, (int(megabytes("VmSize") + 60) << 20, -1))
        try:
            kept += nm.compare(a, a)
        except MemoryError as error:
            print("allocate" in str(error), kept.n, nm.purity(a[:9], a[:9]))
    """
        )
        == "True 3 1.0"
    )


@linux_only
def test_a_million_calls_do_not_grow_memory():
    growth = run_python(
        PRELUDE
        + """
        import pyarrow as pa
        a, b = rng.integers(0, 5, (2, 50))
        text = a.astype(str)
        def work(calls):
            for i in range(calls):
                nm.adjusted_rand_index(a, b)
                if i % 50 == 0:
                    nm.compare(text, b, noise={"predicted": i}).matching()
                    nm.purity(text.tolist(), pa.array(text.tolist()))
        work(20_000)
        before = megabytes("VmRSS")
        work(1_000_000)
        print(megabytes("VmRSS") - before)
    """
    )
    assert float(growth) < 1


@linux_only
def test_inputs_are_read_in_place_and_memory_follows_the_cells(tmp_path):
    accuracy = run_python(
        PRELUDE
        + f"""
        mapped = np.memmap({str(tmp_path / "labels")!r}, np.uint16, "w+", shape=(300, 400, 500))
        mapped[100:] = 40_000
        chain, hashed = np.arange(200_000), (np.arange(20_000_000) % 3) << 60
        nm.set_num_threads(2)
        resource.setrlimit(resource.RLIMIT_AS, (int(megabytes("VmSize") + 110) << 20, -1))
        assert nm.purity(mapped.T, mapped.T) == nm.purity(hashed, hashed) == 1
        print(nm.clustering_accuracy(chain // 2, (chain + 1) // 2))
    """
    )
    assert accuracy == "0.5"
