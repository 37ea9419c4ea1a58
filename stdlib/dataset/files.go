package dataset

import (
	"crypto/sha1"
	"crypto/sha256"
	"fmt"
	"slices"
)

// A file is a published file, or a folder of numbered ones.
type file struct {
	local        string   // its path in a data folder, where it may also be packed as .gz, or a folder as .tar.gz
	repositories []string // on GitHub, tried in turn
	commit, path string
	parts        int    // a folder holds 1.csv up to this number
	sha256       string // of the contents; of a folder, of its files joined in order
	blob         string // the id in git, where no other hash is published
}

var (
	choi2014 = file{
		local:        "portfolio/ckms2014/example_choi_et_al_budget_choices.csv",
		repositories: []string{"lmononen/measures-of-rationality-toolbox"},
		commit:       "43a16b4876fd1a25003e98eb09f4303a8b6cf864",
		path:         "Examples/Choi_et_al_Data/example_choi_et_al_budget_choices.csv",
		sha256:       "847997e7e19a33e313196f9717c5406edca22a88705824b5e6d1fa1757800513",
	}
	choi2007   = inToolkit("Data_CFGK_2007.csv", "5a88bab08a33f18bfaa48107ac3e2663704c04b38e08cdf02ff098e25d37bc09")
	halevy2018 = inToolkit("Data_HPZ_2018.csv", "1039f41434396dab9fcb179480c349f61a90f5e9180afdd8a8493c6c10daecd0")

	reviews  = inTravel("game_reviews", file{parts: 1068, sha256: "68f7a6a7b499dfe74b6fe3fbe455ea8772623e7d251e40ad7afc184b1515b0e8"})
	features = inTravel("EFs_by_GPT35.csv", file{sha256: "26019ca37ad0937d52611e399989ce9586377e922e65cce4461df626918dff17"})
	chances  = inTravel("baseline_proba2go.txt", file{sha256: "ba186e1e437e2986e29015cca1cf071c1b05c9cdebfe971f2a3dca7aeeb666dc"})
	travelA  = inTravel("games_clean_X.csv", file{blob: "96ed8f64979334cc5371b1bc33f61989fba4bfa4"})
	travelB  = inTravel("games_clean_Y.csv", file{sha256: "cfd90b2f0935fdecf764144f79826dc56f7986e35ebcf7da18b6e1a703bdc695"})
)

func inToolkit(name, sum string) file {
	return file{
		local: "portfolio/hpz-toolkit/" + name, repositories: []string{"persitzd/RP-Toolkit"},
		commit: "bd36e018c7f5775842632142b3b4fd5125e920b7", path: "Data Files/" + name, sha256: sum,
	}
}

func inTravel(name string, f file) file {
	f.local, f.path = "persuasion/"+name, "data/"+name
	f.repositories = []string{"eilamshapira/HumanChoicePrediction", "shalom2552/HumanChoicePrediction"}
	f.commit = "a734ea39a19422efe3c9e829bf520626a7057dd1"
	return f
}

func partName(i int) string { return fmt.Sprint(i+1, ".csv") }

// names returns the file's path below root or, for a folder, the paths of its parts.
func (f file) names(root string) []string {
	if f.parts == 0 {
		return []string{root}
	}
	names := make([]string, f.parts)
	for i := range names {
		names[i] = root + "/" + partName(i)
	}
	return names
}

func (f file) matches(contents [][]byte) bool {
	data := slices.Concat(contents...)
	if f.blob != "" {
		return fmt.Sprintf("%x", sha1.Sum(append(fmt.Appendf(nil, "blob %d\x00", len(data)), data...))) == f.blob
	}
	return fmt.Sprintf("%x", sha256.Sum256(data)) == f.sha256
}
