# Kingdom Come: Deliverance.
defaults: [default]
name: kcd
target: 4000
ending: immediate
full_straight: 1500
