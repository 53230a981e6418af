package vecfile

// The limits on a model are those of package store.
const (
	maxDimensions = 16_384
	maxWordBytes  = 1_024
	maxRows       = 100_000_000
)

// The limits that stop endless or explosive input early.
const (
	maxLineBytes  = 1 << 20 // 64 bytes for each of maxDimensions numbers
	maxBlankBytes = 16 << 20
	maxNesting    = 4

	// Real vectors compress 2 to 5 times. Small files may do as they like.
	freeUnpackedBytes = 128 << 20
	maxUnpackRatio    = 200
	maxUnpackedBytes  = 128 << 30
	maxZstdWindow     = 128 << 20

	maxCompanionBytes = 256 << 20
	maxMembers        = 200 // that are searched for vectors
)

func checkDimensions(dimensions int64) error {
	if dimensions < 1 {
		return malformed("vectors have %d dimensions", dimensions)
	}
	if dimensions > maxDimensions {
		return errorf(ErrLimit, "vectors have %d dimensions; the limit is %d", dimensions, maxDimensions)
	}
	return nil
}

func longWordError() error {
	return errorf(ErrLimit, "a word is longer than the limit of %d bytes", maxWordBytes)
}
