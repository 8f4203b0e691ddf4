"""A Ray cluster of two nodes on loopback. A line on standard input kills the second; its end stops both."""

import os
import shutil
import sys

from evolve.runtime.cluster import private_ray, short_folder

private_ray()
from ray.cluster_utils import Cluster  # noqa: E402

folder, node = short_folder(), {"num_cpus": 1, "object_store_memory": 100_000_000}
os.environ["RAY_TMPDIR"] = str(folder)
cluster = Cluster(initialize_head=True, head_node_args=node | {"include_dashboard": False})
try:
    second = cluster.add_node(**node)
    print(cluster.address, os.environ["RAY_AUTH_TOKEN"], flush=True)
    print(folder, flush=True)
    if sys.stdin.readline():
        second.kill_all_processes(check_alive=False, allow_graceful=False)
        print("killed", flush=True)
        sys.stdin.read()
finally:
    cluster.head_node.kill_all_processes(check_alive=False, allow_graceful=False)
    shutil.rmtree(folder, ignore_errors=True)
