package associations

import _ "embed"

// Each file is a string of its own, which is read in place. An embed.FS would copy it, and
// that would be most of the cost of a first look-up.
var (
	//go:embed lists/0.txt
	digits string
	//go:embed lists/a.txt
	listA string
	//go:embed lists/b.txt
	listB string
	//go:embed lists/c.txt
	listC string
	//go:embed lists/d.txt
	listD string
	//go:embed lists/e.txt
	listE string
	//go:embed lists/f.txt
	listF string
	//go:embed lists/g.txt
	listG string
	//go:embed lists/h.txt
	listH string
	//go:embed lists/i.txt
	listI string
	//go:embed lists/j.txt
	listJ string
	//go:embed lists/k.txt
	listK string
	//go:embed lists/l.txt
	listL string
	//go:embed lists/m.txt
	listM string
	//go:embed lists/n.txt
	listN string
	//go:embed lists/o.txt
	listO string
	//go:embed lists/p.txt
	listP string
	//go:embed lists/q.txt
	listQ string
	//go:embed lists/r.txt
	listR string
	//go:embed lists/s.txt
	listS string
	//go:embed lists/t.txt
	listT string
	//go:embed lists/u.txt
	listU string
	//go:embed lists/v.txt
	listV string
	//go:embed lists/w.txt
	listW string
	//go:embed lists/x.txt
	listX string
	//go:embed lists/y.txt
	listY string
	//go:embed lists/z.txt
	listZ string
)

// Notice says who wrote the lists, and under what licence they are.
//
//go:embed NOTICE
var Notice string

// initials names the files. Headwords that start with a digit are all in 0.txt.
const initials = "0abcdefghijklmnopqrstuvwxyz"

var files = [len(initials)]string{
	digits, listA, listB, listC, listD, listE, listF, listG, listH, listI, listJ, listK, listL, listM,
	listN, listO, listP, listQ, listR, listS, listT, listU, listV, listW, listX, listY, listZ,
}
