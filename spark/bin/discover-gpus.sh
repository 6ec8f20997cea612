#!/usr/bin/env bash
# A GPU discovery script for Spark: lists the GPUs that the job's jars can run on.
# The jars are the arguments, else those of CUDAFIT_JARS, else those in the working folder.
set -euo pipefail

here=$(dirname -- "$(readlink -f -- "${BASH_SOURCE[0]}")")
for jar in "${CUDAFIT_SPARK_JAR:-}" {"$here",.,"$here/../target"}/cudafit-spark.jar "${SPARK_HOME:+$SPARK_HOME/jars/cudafit-spark.jar}"; do
  # Spark parses all of standard output, where the JVM would write its own warnings.
  [[ ! -f $jar ]] || exec "${JAVA_HOME:+$JAVA_HOME/bin/}java" -Xlog:disable -XX:+DisplayVMOutputToStderr \
    -cp "$jar" dev.cudafit.spark.Discovery "$@"
done
echo 'error: cudafit-spark.jar was not found; put it beside this script, or name it in CUDAFIT_SPARK_JAR' >&2
exit 2
