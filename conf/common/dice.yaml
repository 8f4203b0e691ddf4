# @package _global_
p1_dice: null             # loaded dice for whoever the command is about, as [lucky,odd,...] or {lucky:2,ordinary:4};
p2_dice: null             # the same for the other side. null: a persona file's own, or ordinary; see farkle dice
dice_file: null           # a file that adds dice of your own
