"""A shuffle of Python objects, and SQL with a join, an aggregate and a window over Parquet files."""

import time
from operator import add

from pyspark.sql import SparkSession  # type: ignore[import]

spark = SparkSession.builder.config("spark.sql.shuffle.partitions", 8).getOrCreate()
started = time.perf_counter()
pairs = spark.sparkContext.range(200_000, numSlices=4).map(lambda number: (number * 7919 % 1009, number))
print(pairs.reduceByKey(add).sortByKey().take(5))
shuffled = time.perf_counter()

spark.sql("""SELECT id, id * 7919 % 50000 AS customer, CAST(id % 9973 / 100 AS DECIMAL(9, 2)) AS amount
             FROM range(0, 2000000, 1, 4)""").write.parquet("orders")
spark.read.parquet("orders").createTempView("orders")
spark.sql("""SELECT id, concat('region ', id % 7) AS region, md5(string(id)) AS name
             FROM range(50000)""").createTempView("customers")
spark.sql("""SELECT * FROM (
                 SELECT /*+ MERGE(customers) */ region, name, sum(amount) AS total, count(*) AS orders,
                        row_number() OVER (PARTITION BY region ORDER BY sum(amount) DESC, name) AS place
                 FROM orders JOIN customers ON customer = customers.id GROUP BY region, name)
             WHERE place <= 2 ORDER BY region, place""").show(truncate=False)
print(f"figure shuffle (s) {shuffled - started:.1f}\nfigure SQL (s) {time.perf_counter() - shuffled:.1f}")
spark.stop()
