package vecfile

import (
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

const byteOrderMark = "\ufeff"

// wideEncoding returns the form of UTF-16 or UTF-32 that head is in, or nil.
// Decoding keeps any byte order mark.
func wideEncoding(head []byte) encoding.Encoding {
	switch {
	case hasPrefix(head, "\xff\xfe\x00\x00"):
		return utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM)
	case hasPrefix(head, "\x00\x00\xfe\xff"):
		return utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM)
	case hasPrefix(head, "\xff\xfe"), isMostlyASCII16(head, 0):
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case hasPrefix(head, "\xfe\xff"), isMostlyASCII16(head, 1):
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	}
	return nil
}

// isMostlyASCII16 reports whether most 16-bit units of head, with their low byte
// at the given index, are ASCII.
func isMostlyASCII16(head []byte, low int) bool {
	head = head[:min(len(head), 1024)]
	ascii := 0
	for i := 0; i+1 < len(head); i += 2 {
		if c := head[i+low]; head[i+1-low] == 0 && c >= '\t' && c <= '~' {
			ascii++
		}
	}
	return ascii >= 2 && ascii*3 > len(head)
}
