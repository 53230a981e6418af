package vecfile

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/cluedb/cluedb/store/atomicfile"
)

func writeNumPy(ctx context.Context, path string, m Model) ([]string, error) {
	if atomicfile.IsStream(path) {
		return nil, errorf(ErrUnwritable, "the npy format is two files, an array and a word list, so it cannot go to a pipe or device")
	}
	list, err := encodeWordList(m)
	if err != nil {
		return nil, err
	}
	array := trimCompression(path)
	listPath := strings.TrimSuffix(array, filepath.Ext(array)) + wordListSuffix
	writeArray := compressing(path, func(w io.Writer) error { return writeRows(ctx, w, NumPy, m) })

	// Neither file is replaced until both are written out.
	err = atomicfile.Write(path, func(w io.Writer) error {
		if err := writeArray(w); err != nil {
			return err
		}
		if buffered, ok := w.(*bufio.Writer); ok {
			if err := buffered.Flush(); err != nil {
				return err
			}
		}
		return atomicfile.Write(listPath, func(w io.Writer) error {
			_, err := w.Write(list)
			return err
		})
	})
	if err != nil {
		return nil, err
	}
	return []string{path, listPath}, nil
}

// encodeWordList returns m's words, one to a line, if they read back the same.
func encodeWordList(m Model) ([]byte, error) {
	var list []byte
	rows := 0
	for word := range m.All() {
		if strings.ContainsAny(word, "\r\n") || strings.Trim(word, " \x1a") != word {
			return nil, unwritableWordError(NumPy, word)
		}
		list = append(append(list, word...), '\n')
		rows++
	}
	readBack, _ := parseWordList(list, int64(rows))
	for word := range m.All() {
		if len(readBack) == 0 || readBack[0] != word {
			return nil, unwritableWordError(NumPy, word)
		}
		readBack = readBack[1:]
	}
	return list, nil
}

func appendNpyHeader(b []byte, rows, dimensions int) []byte {
	const version, alignment = "\x01\x00", 64
	text := fmt.Sprintf("{'descr': '<f4', 'fortran_order': False, 'shape': (%d, %d), }", rows, dimensions)
	unpadded := len(npyMagic) + len(version) + 2 + len(text) + 1
	text += strings.Repeat(" ", (alignment-unpadded%alignment)%alignment) + "\n"
	return append(le.AppendUint16(append(b, npyMagic+version...), uint16(len(text))), text...)
}
