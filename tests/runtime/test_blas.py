from concurrent.futures import ThreadPoolExecutor

from threadpoolctl import threadpool_info

from grncore.runtime.blas import single_threaded_blas
from tests.toy import cold


def blas_threads():
    return {each["num_threads"] for each in threadpool_info() if each["user_api"] == "blas"}


@single_threaded_blas()
def limited_threads():
    return blas_threads()


def test_the_limit_holds_on_whichever_thread_asks_and_is_lifted_afterwards():
    assert limited_threads() == {1}
    usual = blas_threads()
    with ThreadPoolExecutor(1) as other:
        assert other.submit(limited_threads).result() == {1}
        assert limited_threads() == {1}
    assert blas_threads() == usual


def test_whatever_is_cached_was_computed_under_the_limit():
    assert cold().cached("key", blas_threads) == {1}
