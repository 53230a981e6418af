// Package index finds nearest neighbours by cosine among vectors in memory. It
// knows rows by number and nothing of words or disks.
//
// [Rows] holds the vectors as they came, beside a normalised int8 copy. Searches
// read the copy, a quarter of the size, and rescore the best candidates, so every
// similarity in a [Hit] is a float32 cosine. [Rows.Scan] is exact. A [Graph] is
// a hierarchical navigable small world (Malkov and Yashunin, 2016) over the same
// rows, entered through k-means cells whose codes lie together in memory: much
// faster on many rows, and it may miss a few.
//
// Rows and graphs never change once built, and any number of goroutines may
// search them. Results are the same on every machine and any number of threads.
// A zero vector is kept but never found.
//
// Most programs want package store, which adds words, writes and a disk to this.
package index
