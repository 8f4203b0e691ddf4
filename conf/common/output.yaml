# @package _global_
format: table             # table, or json for one JSON object on standard output
outputs: outputs          # the folder for all files
csv: comma                # comma, or semicolon (with decimal commas) for Excel in most of Europe
