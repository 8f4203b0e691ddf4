"""The card duel: settings in, columns of games or one told game out."""
