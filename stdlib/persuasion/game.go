package persuasion

// DefaultRounds is the length of a game in the paper.
const DefaultRounds = 10
