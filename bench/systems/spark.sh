#!/bin/bash
# A standalone cluster of a master and two workers, each with an executor, runs spark_job.py.
set -euo pipefail
export SPARK_LOCAL_IP=127.0.0.1 SPARK_LOG_DIR=$PWD/logs SPARK_PID_DIR=$PWD
export SPARK_WORKER_DIR=$PWD/work SPARK_LOCAL_DIRS=$PWD
export PYSPARK_PYTHON=${SPARK_PREFIX:?must name a conda environment that has pyspark}/bin/python
SPARK_HOME=$("$PYSPARK_PYTHON" "$SPARK_PREFIX/bin/find_spark_home.py")
export SPARK_HOME
master=spark://127.0.0.1:7077
daemon() { "$SPARK_HOME/sbin/spark-daemon.sh" "$1" "org.apache.spark.deploy.$2" "${@:3}" >&2; }

daemon start master.Master 1 --host 127.0.0.1
for worker in 1 2; do daemon start worker.Worker $worker --host 127.0.0.1 --cores 1 --memory 1g $master; done
until [ "$(cat logs/*Master* | grep -c 'Registering worker')" -ge 2 ]; do sleep 0.1; done
"$SPARK_HOME/bin/spark-submit" --master $master --conf spark.driver.host=127.0.0.1 \
    --conf spark.scheduler.minRegisteredResourcesRatio=1 --total-executor-cores 2 "$HERE/spark_job.py"
echo "Executors: $(cat logs/*Worker* | grep -c "Launch command: \"$JAVA_HOME/bin/java\"")"
for worker in 1 2; do daemon stop worker.Worker $worker; done
daemon stop master.Master 1
