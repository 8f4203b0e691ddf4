# @package _global_
pool:
  name: unnamed
  members: []             # pool.members=[greedy,a.yaml,{player:risky,weight:2,label:wild}] replaces them
  add: []                 # pool.add=[champs,b.yaml] adds folders, files or names
  file: null              # set by pool=<path>
  seating: mixed          # at a table of three or more: mixed draws each other seat from the pool; copies has one member in all
