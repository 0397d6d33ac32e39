//! Tells where a shell or an interpreter takes its code from.

use codegenie_sdk::path;

/// How a family of interpreters reads its arguments.
#[derive(Debug)]
pub(super) struct Language {
    names: &'static str,
    /// Whether its code is a script that this module's lexer can follow.
    pub(super) is_shell: bool,
    /// The flags that are followed by code.
    inline: &'static str,
    /// Its other flags that take a value.
    valued: &'static str,
}

const LANGUAGES: &[Language] = &[
    Language {
        names: "sh bash zsh dash ash ksh mksh csh tcsh fish $shell ${shell} $bash",
        is_shell: true,
        inline: "-c",
        valued: "-o -O --rcfile --init-file",
    },
    Language { names: "source .", is_shell: true, inline: "", valued: "" },
    Language {
        names: "pwsh powershell @powershell",
        is_shell: true,
        inline: "-c -command",
        valued: "-executionpolicy -ep -ex -inputformat -outputformat -windowstyle -w -workingdirectory",
    },
    Language { names: "python py pypy", is_shell: false, inline: "-c", valued: "-W -X" },
    Language {
        names: "node nodejs",
        is_shell: false,
        inline: "-e -p --eval --print",
        valued: "-r --require --import --loader --input-type",
    },
    Language { names: "perl", is_shell: false, inline: "-e -E", valued: "-I" },
    Language { names: "ruby", is_shell: false, inline: "-e", valued: "-r -I" },
    Language { names: "php", is_shell: false, inline: "-r", valued: "-d -c" },
    Language { names: "lua rscript", is_shell: false, inline: "-e", valued: "" },
];

/// Where the code comes from.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Code<'a> {
    Input,
    /// The words that hold it: one, but for PowerShell, which takes all that are left.
    Inline(&'a [String]),
    /// A file or a module.
    Named,
}

impl Language {
    /// The family of a program such as `/usr/bin/python3.12`.
    pub(super) fn of(program: &str) -> Option<&'static Self> {
        let name = path::file_name(program);
        let name = name.strip_suffix(".exe").unwrap_or(name);
        let name = if name == "." { name } else { name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.') };
        LANGUAGES.iter().find(|language| language.names.split(' ').any(|known| known.eq_ignore_ascii_case(name)))
    }

    pub(super) fn code<'a>(&self, mut arguments: &'a [String]) -> Code<'a> {
        while let [word, rest @ ..] = arguments {
            if matches!(word.as_str(), "-" | "/dev/stdin" | "/dev/fd/0") || self.has_flag(word, "-s") {
                return Code::Input;
            }
            if self.has_flag(word, self.inline) {
                return match rest.first() {
                    Some(code) if code == "-" => Code::Input,
                    Some(code) if !self.is_powershell() => Code::Inline(std::slice::from_ref(code)),
                    _ => Code::Inline(rest),
                };
            }
            // What follows PHP's `--` is for the script.
            if word == "--" && self.names == "php" {
                return Code::Input;
            }
            if !word.starts_with('-') || (word.starts_with("-m") && self.names.starts_with("python")) {
                return Code::Named;
            }
            arguments = rest.get(usize::from(self.has_flag(word, self.valued))..).unwrap_or_default();
        }
        Code::Input
    }

    fn is_powershell(&self) -> bool {
        self.names.starts_with("pwsh")
    }

    /// Whether `word` is one of `flags`, or a bundle such as `-euc` that ends in one.
    fn has_flag(&self, word: &str, flags: &str) -> bool {
        if self.is_powershell() {
            return flags.split(' ').any(|flag| flag.eq_ignore_ascii_case(word));
        }
        let is_bundle = |letters: &&str| letters.len() <= 5 && letters.bytes().all(|byte| byte.is_ascii_alphanumeric());
        let bundle = word.strip_prefix('-').filter(is_bundle).unwrap_or_default();
        flags.split_whitespace().any(|flag| flag == word || (flag.len() == 2 && bundle.ends_with(&flag[1..])))
    }
}
