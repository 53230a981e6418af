package hub

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
)

// An origin is a parsed source.
type origin struct {
	identity       string // the same for sources that fetch the same files
	name, language string
	fetch          func(context.Context, *fetcher) (path string, err error)
}

func parseSource(source string, opts Options) (origin, error) {
	source = strings.TrimSpace(source)
	scheme, rest, hasScheme := strings.Cut(source, ":")
	switch {
	case hasScheme && strings.EqualFold(scheme, "hf"):
		return parseRepository(strings.TrimPrefix(rest, "//"), opts)
	case hasScheme:
		return entryOrigin(Entry{Address: source})
	}
	if entry, ok := lookUp(source); ok {
		return entryOrigin(entry)
	}
	var names []string
	for _, entry := range Catalogue() {
		names = append(names, entry.Name)
	}
	return origin{}, fmt.Errorf("%w: %q is not in the catalogue; give an https address, hf:owner/repo, or one of %s",
		ErrSource, source, strings.Join(names, ", "))
}

func entryOrigin(entry Entry) (origin, error) {
	address, err := parseAddress(entry.Address)
	if err != nil {
		return origin{}, err
	}
	file := remoteFile{address: address, checksum: entry.Checksum, size: entry.Bytes}
	return origin{
		identity: address.String(),
		name:     cmp.Or(entry.Name, modelName(path.Base(address.Path))),
		language: entry.Language,
		fetch:    func(ctx context.Context, f *fetcher) (string, error) { return f.fetch(ctx, file) },
	}, nil
}

// parseAddress does not repeat a bad address, which may hold a password.
func parseAddress(text string) (*url.URL, error) {
	address, err := url.Parse(text)
	if err != nil || address.Scheme != "http" && address.Scheme != "https" || address.Hostname() == "" {
		return nil, fmt.Errorf("%w: an address has the form https://host/file or http://host/file", ErrSource)
	}
	return address, nil
}

// display returns address without the parts that may be secret.
func display(address *url.URL) string {
	return (&url.URL{Scheme: address.Scheme, Host: address.Host, Path: address.Path}).String()
}

var (
	vectorExtensions = []string{
		".txt", ".vec", ".bin", ".csv", ".tsv", ".jsonl", ".npy", ".npz", ".safetensors", ".gz", ".bz2", ".zst", ".zip",
	}

	notInModelName = regexp.MustCompile(`[^a-z0-9]+`)
	notInFileName  = regexp.MustCompile(`[^A-Za-z0-9._-]+`)
)

const longestName = 60

// modelName turns "cc.de.300.vec.gz" into "cc-de-300".
func modelName(file string) string {
	name := strings.ToLower(file)
	for slices.Contains(vectorExtensions, path.Ext(name)) {
		name = strings.TrimSuffix(name, path.Ext(name))
	}
	name = notInModelName.ReplaceAllString(name, "-")
	return cmp.Or(strings.Trim(name[:min(len(name), longestName)], "-"), "download")
}

// localName returns a file name for address that is safe on any system.
func localName(address *url.URL) string {
	name := notInFileName.ReplaceAllString(path.Base(address.Path), "_")
	return cmp.Or(strings.Trim(name[max(len(name)-2*longestName, 0):], "._"), "download")
}

// An Entry describes a model that Fetch knows by name.
type Entry struct {
	Name       string
	Rows       int // 0 if unknown
	Dimensions int
	Bytes      int64 // of the download; 0 if unknown
	Licence    string
	Address    string
	Checksum   string // "md5:" or "sha256:" and hexadecimal; "" if unknown
	Language   string // the language to pick, if the file has many
}

// languageMark stands for a language code in an Entry's name and address.
const languageMark = "LANG"

// Catalogue lists the models that Fetch knows by name. In the last name, LANG stands for a language code such as "de".
func Catalogue() []Entry {
	numberbatch := gensimEntry("conceptnet-numberbatch-17-06-300", 1917247, 300, 1225497562,
		"fd642d457adcd0ea94da0cd21b150847", "CC BY-SA 4.0")
	numberbatch.Language = "en"
	return []Entry{
		gensimEntry("glove-wiki-gigaword-50", 400000, 50, 69182535, "c289bc5d7f2f02c6dc9f2f9b67641813", "PDDL"),
		gensimEntry("glove-wiki-gigaword-100", 400000, 100, 134300434, "40ec481866001177b8cd4cb0df92924f", "PDDL"),
		gensimEntry("glove-wiki-gigaword-300", 400000, 300, 394362229, "29e9329ac2241937d55b852e8284e89b", "PDDL"),
		gensimEntry("word2vec-google-news-300", 3000000, 300, 1743563840,
			"a5e5354d40acb95f9ec66d5977d140ef", "none stated"),
		gensimEntry("fasttext-wiki-news-subwords-300", 999999, 300, 1005007116,
			"de2bb3a20c46ce65c9c131e1ad9a77af", "CC BY-SA 3.0"),
		numberbatch,
		{
			Name: "conceptnet-numberbatch-en-19-08-300", Rows: 516782, Dimensions: 300, Licence: "CC BY-SA 4.0",
			Address: "https://conceptnet.s3.amazonaws.com/downloads/2019/numberbatch/numberbatch-en-19.08.txt.gz",
		},
		{
			Name: "fasttext-cc-" + languageMark + "-300", Dimensions: 300, Licence: "CC BY-SA 3.0",
			Address: "https://dl.fbaipublicfiles.com/fasttext/vectors-crawl/cc." + languageMark + ".300.vec.gz",
		},
	}
}

func gensimEntry(name string, rows, dimensions int, size int64, md5, licence string) Entry {
	return Entry{
		Name: name, Rows: rows, Dimensions: dimensions, Bytes: size, Licence: licence, Checksum: "md5:" + md5,
		Address: "https://github.com/RaRe-Technologies/gensim-data/releases/download/" + name + "/" + name + ".gz",
	}
}

// lookUp returns the entry with this name, its language filled in.
func lookUp(name string) (Entry, bool) {
	name = strings.ToLower(name)
	for _, entry := range Catalogue() {
		pattern := "^" + strings.Replace(regexp.QuoteMeta(entry.Name), languageMark, "([a-z]{2,3})", 1) + "$"
		if match := regexp.MustCompile(pattern).FindStringSubmatch(name); match != nil {
			entry.Name, entry.Address = name, strings.Replace(entry.Address, languageMark, match[len(match)-1], 1)
			return entry, true
		}
	}
	return Entry{}, false
}
