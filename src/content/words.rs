//! Everything that a visitor reads, in each language: `config/words/LANGUAGE[.TOPIC].ron`.
//!
//! A file maps keys to texts. The exhibit's own texts have keys such as `ui.pause`. A creature's
//! texts stand in English in its manifest, and are their own keys. What a language lacks is English.

use std::collections::BTreeMap;

use anyhow::Result;

use super::{Files, find};

const ENGLISH: &str = "en";

#[derive(Clone, Debug)]
pub struct Words {
    /// By code in lower case.
    languages: BTreeMap<String, Translation>,
}

#[derive(Clone, Debug)]
struct Translation {
    /// As the language's first file spells it.
    code: String,
    texts: BTreeMap<String, String>,
}

#[derive(Clone, Copy)]
pub struct Language<'a> {
    pub code: &'a str,
    texts: &'a BTreeMap<String, String>,
    english: &'a BTreeMap<String, String>,
}

impl Words {
    pub(super) fn load(files: &Files) -> Result<Self> {
        let mut names = files.list("config/words", &["ron"])?;
        // A language's topic files override its main file.
        names.sort_by_cached_key(|name| name.trim_end_matches(".ron").to_lowercase());
        let mut languages = BTreeMap::new();
        for name in names {
            let (path, code) =
                (format!("config/words/{name}"), name.split('.').next().unwrap_or(""));
            let translation = (languages.entry(code.to_lowercase()))
                .or_insert_with(|| Translation { code: code.into(), texts: BTreeMap::new() });
            for source in files.get_replaced_source(&path).into_iter().chain([files.source(&path)?])
            {
                translation.texts.extend(source.ron::<BTreeMap<String, String>>()?);
            }
        }
        Ok(Self { languages })
    }

    pub fn languages(&self) -> impl ExactSizeIterator<Item = Language<'_>> + Clone {
        let english = &self.languages[ENGLISH].texts;
        self.languages.values().map(move |Translation { code, texts }| Language {
            code,
            texts,
            english,
        })
    }

    pub fn find(&self, code: &str) -> Result<usize> {
        find("language", code, self.languages().map(|language| language.code))
    }

    /// What is wrong with the translations of the exhibit's own texts.
    pub fn faults(&self) -> Vec<String> {
        let mut faults = Vec::new();
        let mut codes_by_name = BTreeMap::new();
        for Language { code, texts, english } in self.languages() {
            if let Some(name) = texts.get("ui.language")
                && let Some(other) = codes_by_name.insert(name, code)
            {
                faults.push(format!(
                    "config/words/{other}.ron and {code}.ron both set \"ui.language\" to {name:?}; \
                     remove or rename one"
                ));
            }
            for (key, text) in texts.iter().filter(|(key, _)| key.starts_with("ui.")) {
                let cause = match english.get(key).map(|it| it.matches("{}").count()) {
                    None => "is not a key of en.ron; is it misspelt?",
                    Some(gaps) if gaps != text.matches("{}").count() => {
                        "must have {} as English does"
                    }
                    Some(_) => continue,
                };
                faults.push(format!("config/words/{code}.ron: {key:?} {cause}"));
            }
        }
        faults
    }

    /// Counts round past the last.
    pub fn language(&self, index: usize) -> Language<'_> {
        self.languages().nth(index % self.languages.len()).expect("English is built in")
    }
}

impl<'a> Language<'a> {
    pub fn text(self, key: &'a str) -> &'a str {
        self.texts.get(key).or(self.english.get(key)).map_or(key, String::as_str)
    }

    /// With `{}` replaced.
    pub fn fill(self, key: &'a str, value: &str) -> String {
        self.text(key).replace("{}", value)
    }

    pub fn translates(self, key: &str) -> bool {
        self.code == ENGLISH || key.is_empty() || self.texts.contains_key(key)
    }

    /// The keys of the exhibit's own texts.
    pub fn own_keys(self) -> impl Iterator<Item = &'a str> {
        self.english.keys().map(String::as_str)
    }
}
