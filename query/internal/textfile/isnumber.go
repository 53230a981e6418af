package textfile

// IsNumber reports whether [Number] can read a cell.
func IsNumber(cell string) bool {
	_, ok := Number(cell)
	return ok
}
