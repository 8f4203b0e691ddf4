# @package hydra
# Unless you set hydra.run.dir, hydra.sweep.dir or hydra.sweep.subdir, a run or sweep gets the folder
# outputs/<command>/<time>, and a sweep's jobs get names such as 1_target-2000 inside it.
