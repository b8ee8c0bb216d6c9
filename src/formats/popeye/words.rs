//! Popeye's keywords in its three languages. Any unique prefix of one stands for it, in any letter case.

use crate::board::{Color, Role};
pub use crate::problem::composition::Language;
use crate::problem::composition::{Credit, Switch};
use crate::rules::{nearest, suggestion};

/// The words of a line. Popeye takes commas and semicolons for spaces.
pub fn split(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| letter.is_whitespace() || matches!(letter, ',' | ';'))
        .filter(|word| !word.is_empty())
}

/// A word, or the whole text that follows a command such as `Author`.
#[derive(Clone)]
pub struct Word {
    pub text: String,
    pub line: Option<usize>,
}

/// Meanings, each with its word in each language.
pub type Keywords<T> = &'static [(T, [&'static str; 3])];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Directive {
    Begin,
    Next,
    End,
    Pieces,
    Forsyth,
    Array,
    Stipulation,
    Option,
    Condition,
    Twin,
    Zero,
    /// The rest of its line is text.
    Text(Credit),
    /// The rest of its line names a file that Popeye would write.
    File,
    Unsupported,
}

pub const COMMANDS: Keywords<Directive> = &[
    (Directive::Begin, ["BeginProblem", "AnfangProblem", "DebutProbleme"]),
    (Directive::Next, ["NextProblem", "WeiteresProblem", "ASuivre"]),
    (Directive::End, ["EndProblem", "EndeProblem", "FinProbleme"]),
    (Directive::Pieces, ["Pieces", "Steine", "Pieces"]),
    (Directive::Forsyth, ["Forsyth", "Forsyth", "Forsyth"]),
    (Directive::Array, ["InitialGameArray", "PartieAnfangsStellung", "PositionInitialePartie"]),
    (Directive::Stipulation, ["Stipulation", "Forderung", "Enonce"]),
    (Directive::Option, ["Option", "Option", "Option"]),
    (Directive::Condition, ["Condition", "Bedingung", "Condition"]),
    (Directive::Twin, ["Twin", "Zwilling", "Jumeau"]),
    (Directive::Zero, ["ZeroPosition", "NullStellung", "ZeroPosition"]),
    (Directive::Text(Credit::Author), ["Author", "Autor", "Auteur"]),
    (Directive::Text(Credit::Origin), ["Origin", "Quelle", "Source"]),
    (Directive::Text(Credit::Title), ["Title", "Titel", "Titre"]),
    (Directive::Text(Credit::Award), ["Award", "Auszeichnung", "Prix"]),
    (Directive::Text(Credit::Remark), ["Remark", "Bemerkung", "Remarque"]),
    (Directive::File, ["Protocol", "Protokoll", "Protocol"]),
    (Directive::File, ["LaTeX", "LaTeX", "LaTeX"]),
    (Directive::Unsupported, ["SStipulation", "SForderung", "SEnonce"]),
];

/// The command after which rows name men for LaTeX. It is known only in full, since its start is another's.
pub const LATEX_MEN: [&str; 3] = ["LaTeXPieces", "LaTeXSteine", "PiecesLaTeX"];

pub const OPTIONS: Keywords<Switch> = &[
    (Switch::SetPlay, ["SetPlay", "Satzspiel", "Apparent"]),
    (Switch::Duplex, ["Duplex", "Duplex", "Duplex"]),
    (Switch::HalfDuplex, ["HalfDuplex", "HalbDuplex", "DemiDuplex"]),
    (Switch::WhiteToPlay, ["WhiteToPlay", "WeissBeginnt", "ApparentSeul"]),
    (Switch::EnPassant, ["EnPassant", "EnPassant", "EnPassant"]),
    (Switch::NoCastling, ["NoCastling", "KeineRochade", "SansRoquer"]),
    (Switch::MaxSolutions, ["MaxSolutions", "MaxLoesungen", "MaxSolutions"]),
    (Switch::MaxTime, ["MaxTime", "MaxZeit", "MaxTemps"]),
    (Switch::StopOnShort, ["StopOnShortSolutions", "StopNachKurzloesungen", "FinApresSolutionsCourtes"]),
    (Switch::Try, ["Try", "Verfuehrung", "Essais"]),
    (Switch::Defence, ["Defence", "Widerlegung", "Defense"]),
    (Switch::Variation, ["Variation", "Varianten", "Variantes"]),
    (Switch::Variation, ["Variations", "Varianten", "Variantes"]),
    (Switch::NoThreat, ["NoThreat", "OhneDrohung", "SansMenace"]),
    (Switch::NoShort, ["NoShortVariations", "OhneKurzVarianten", "SansVariantesCourtes"]),
    (Switch::Intelligent, ["Intelligent", "Intelligent", "Intelligent"]),
    (Switch::NoBoard, ["NoBoard", "OhneBrett", "SansEchiquier"]),
    (Switch::MoveNumbers, ["MoveNumbers", "Zugnummern", "Trace"]),
    (Switch::NoWhiteKing, ["NoWk", "OhneWk", "SansRB"]),
    (Switch::NoBlackKing, ["NoBk", "OhneSk", "SansRN"]),
    (Switch::Beep, ["Beep", "Pieps", "Bip"]),
    (Switch::PostKeyPlay, ["PostKeyPlay", "NachSchluessel", "ApresCle"]),
    (Switch::StartMoveNumber, ["StartMoveNumber", "StartZugnummer", "Enroute"]),
    (Switch::UpToMoveNumber, ["UpToMoveNumber", "BisZugnummer", "JusquAuCoup"]),
    (
        Switch::NoTrivialTries,
        ["TrivialTriesAvoid", "TrivialeFehlversucheUnterdruecken", "TrivialEssaiSupprimer"],
    ),
    (Switch::Idle(0), ["Search", "Suchen", "Search"]),
    (Switch::Idle(1), ["MultiSolutions", "MehrereLoesungen", "MultiSolutions"]),
    (Switch::Idle(2), ["NoSymmetry", "KeineSymmetrie", "NonSymetrique"]),
    (Switch::Idle(3), ["KeepMatingPiece", "HalteMattsetzendenStein", "RetiensPieceMatante"]),
    (Switch::Idle(4), ["SuppressGrid", "OhneGitter", "SansGrille"]),
    (Switch::Idle(5), ["WriteGrid", "ZeichneGitter", "AjouteGrille"]),
    (Switch::Idle(6), ["MatesIn1", "MattsIn1", "MatsEn1"]),
    (Switch::Restriction(0), ["Threat", "Drohung", "Menace"]),
    (Switch::Restriction(1), ["MaxFlightsquares", "MaxFluchtFelder", "MaxCasesFuites"]),
    (Switch::Restriction(2), ["NonTrivial", "NichtTrivial", "NonTrivial"]),
];

/// Popeye's options that change the rules. Olive lists them among the conditions.
pub const FAIRY_OPTIONS: [&str; 5] =
    ["Quodlibet", "CastlingMutuallyExclusive", "LastCapture", "NullMoves", "GoalIsEnd"];

/// How the rule word `losing` is written for Popeye, to whom `losing` is short for its own LosingChess.
pub const LOSING: &str = "progressive-losing";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Twinning {
    Move,
    Exchange,
    Remove,
    Add,
    Substitute,
    Rotate,
    Mirror,
    Shift,
    Polish,
    Stipulation,
    Condition,
    Continued,
}

pub const TWINNINGS: Keywords<Twinning> = &[
    (Twinning::Move, ["Move", "Versetze", "Deplacement"]),
    (Twinning::Exchange, ["Exchange", "Tausche", "Echange"]),
    (Twinning::Remove, ["Remove", "Entferne", "Ote"]),
    (Twinning::Add, ["Add", "Hinzufuegen", "Ajoute"]),
    (Twinning::Substitute, ["Substitute", "Ersetze", "Remplace"]),
    (Twinning::Rotate, ["Rotate", "Drehung", "Rotation"]),
    (Twinning::Mirror, ["Mirror", "Spiegelung", "Miroir"]),
    (Twinning::Shift, ["Shift", "Verschiebung", "Translation"]),
    (Twinning::Polish, ["PolishType", "Farbwechsel", "CouleurEchange"]),
    (Twinning::Stipulation, ["Stipulation", "Forderung", "Enonce"]),
    (Twinning::Condition, ["Condition", "Bedingung", "Condition"]),
    (Twinning::Continued, ["Continued", "Ferner", "EnPlus"]),
];

/// Neutral men have no colour of ours.
pub const COLORS: Keywords<Option<Color>> = &[
    (Some(Color::White), ["White", "Weiss", "Blanc"]),
    (Some(Color::Black), ["Black", "Schwarz", "Noir"]),
    (None, ["Neutral", "Neutral", "Neutre"]),
];

impl Language {
    pub const ALL: [Language; 3] = [Language::English, Language::German, Language::French];

    /// The language whose first keyword this is.
    pub fn opened_by(word: &str) -> Option<Language> {
        let opens = |language: &Language| language.find(COMMANDS, word) == Some(Directive::Begin);
        Language::ALL.into_iter().find(opens).filter(|_| word.len() > 2)
    }

    pub fn find<T: Copy + PartialEq>(self, table: Keywords<T>, word: &str) -> Option<T> {
        let keyword = |(_, words): &(T, [&'static str; 3])| words[self as usize];
        let starts = |entry: &&(T, _)| {
            keyword(entry).get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word))
        };
        let mut entries = table.iter().filter(starts);
        let whole = entries.clone().find(|entry| keyword(entry).len() == word.len());
        let first = entries.next().filter(|first| entries.all(|other| other.0 == first.0));
        whole.or(first).map(|entry| entry.0)
    }

    /// The keyword for a meaning.
    pub fn word<T: PartialEq>(self, table: Keywords<T>, meaning: T) -> &'static str {
        table.iter().find(|(other, _)| *other == meaning).map_or("", |(_, words)| words[self as usize])
    }

    /// What to say of the keyword that a misspelt word may be, whole or cut short.
    pub fn suggestion<T>(self, table: Keywords<T>, word: &str) -> String {
        let keywords = || table.iter().map(|(_, words)| words[self as usize]);
        let is_near = |keyword: &&str| {
            word.len() > 3
                && keyword.get(..word.len()).is_some_and(|start| {
                    strsim::osa_distance(&start.to_lowercase(), &word.to_lowercase()) == 1
                })
        };
        let whole = nearest(word, keywords()).or_else(|| keywords().find(is_near));
        whole.map(|keyword| suggestion(keyword, [keyword])).unwrap_or_default()
    }

    fn letters(self) -> &'static str {
        ["PSBRQK", "BSLTDK", "PCFTDR"][self as usize]
    }

    /// The orthodox man of this name. In English, N is the nightrider.
    pub fn role(self, name: &str) -> Option<Role> {
        self.letters()
            .find(&name.to_ascii_uppercase())
            .filter(|_| name.len() == 1)
            .map(|index| Role::ALL[index])
    }

    pub fn letter(self, role: Role) -> char {
        self.letters().as_bytes()[role as usize - 1].into()
    }
}
