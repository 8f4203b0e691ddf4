# @package _global_
compile: true             # false plays a game from its rules as plain Python, so that its print() calls run
