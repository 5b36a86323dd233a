"""The Markov chain over bracketings and cuts."""
