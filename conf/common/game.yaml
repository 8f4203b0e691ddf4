# @package _global_
compile: true             # false runs a game from its rules, or a persona that is a class, as plain Python
