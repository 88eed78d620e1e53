"""`compare_columns` on a local Spark. It needs Java and pyspark, so this file's name keeps it out
of `make test`: run ``pytest tests/check_spark.py``."""

import sys

import pytest
from frame_checks import FrameChecks
from pyspark.sql import SparkSession


@pytest.fixture(scope="module")
def spark(tmp_path_factory):
    folder = tmp_path_factory.mktemp("spark")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
        patch.setenv("PYSPARK_PYTHON", sys.executable)
        settings = {
            "spark.driver.bindAddress": "127.0.0.1",
            "spark.driver.host": "127.0.0.1",
            "spark.ui.enabled": "false",
            "spark.local.dir": str(folder),
            "spark.sql.warehouse.dir": str(folder),
            "spark.sql.shuffle.partitions": "2",
        }
        session = SparkSession.builder.master("local[2]").config(map=settings).getOrCreate()
        yield session
        session.stop()


class TestSpark(FrameChecks):
    @pytest.fixture
    def frame_of(self, spark):
        return spark.createDataFrame
