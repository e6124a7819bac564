"""Any game as a PettingZoo environment or an OpenSpiel game. Each module needs its extra."""
