"""Any game as a batch, a Gymnasium or PettingZoo environment, or an OpenSpiel game."""
