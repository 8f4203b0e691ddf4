# Perfect play alone: no persona can pass 50% here.
name: optimal
members: [optimal]
