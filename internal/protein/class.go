package protein

// A secondary-structure state is one of DSSP's letters H, G, I, E, B, T and S,
// or one of these two. A chain's states are a string with one per residue.
const (
	Coil    = 'C'
	NoState = '?' // not known, as for a residue that was never observed
)

// Class is a secondary-structure class as Miklós et al. (2008) predict them.
// The values are stored in the database.
type Class uint8

// The first [Predicted] classes are the ones that predictions name.
const (
	Helix    Class = iota // DSSP H
	Strand                // DSSP E
	Helix310              // DSSP G
	NoClass               // every other known state
	UnknownClass

	Predicted = int(NoClass)
)

// ClassOf returns the class of a secondary-structure state.
func ClassOf(state byte) Class {
	switch state {
	case 'H':
		return Helix
	case 'E':
		return Strand
	case 'G':
		return Helix310
	case NoState:
		return UnknownClass
	}
	return NoClass
}
