from threadpoolctl import threadpool_limits

from mpeg7engine.rank.blas import _libraries, one_blas_thread


def test_the_callers_setting_returns_when_the_last_user_leaves():
    def threads():
        return {each["num_threads"] for each in _libraries().info()}

    with threadpool_limits(2, "blas"):
        before, first, second = threads(), one_blas_thread(), one_blas_thread()
        first.__enter__(), second.__enter__()
        first.__exit__(None, None, None)
        assert threads() <= {1}
        second.__exit__(None, None, None)
        assert threads() == before
