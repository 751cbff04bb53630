package table

import "strings"

// maxSpellings is how many different decimals of a column are remembered. Classifications have fewer codes.
const maxSpellings = 4096

// codes looks for signs that a column's cells are not the numbers that they look like.
type codes struct {
	spellings map[string]string // of decimals, by the same less final zeros
	clash     string            // two cells that would become one number
	entry     string            // a cell such as the PDB id 1e50
	measured  bool              // a cell has a point or a minus sign, as a column of powers of ten would
}

func (c *codes) add(cell string) {
	if cell == "" || isLetter(cell[0]) || c.clash != "" {
		return
	}
	c.measured = c.measured || strings.ContainsAny(cell, ".,+-") && !Missing(cell)
	if !c.measured && c.entry == "" && len(cell) > 3 {
		if at := strings.IndexAny(cell, "eE"); at > 0 && isDigits(cell[:at]) && isDigits(cell[at+1:]) {
			c.entry = strings.Clone(cell)
		}
	}
	short := strings.TrimRight(cell, "0")
	if !isDecimal(strings.Replace(cell, ",", ".", 1)) || !isDigits(short[len(short)-1:]) { // 2.0 beside 2.00 is one measurement
		return
	}
	switch other, seen := c.spellings[short]; {
	case seen && other != cell:
		c.clash = other + " beside " + cell
	case !seen && len(c.spellings) < maxSpellings:
		if c.spellings == nil {
			c.spellings = map[string]string{}
		}
		cell = strings.Clone(cell)
		c.spellings[cell[:len(short)]] = cell
	}
}

func (c *codes) evidence() string {
	if c.clash == "" && !c.measured {
		return c.entry
	}
	return c.clash
}
