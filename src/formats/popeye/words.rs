//! Popeye's keywords in its three languages. Any unique prefix of one stands for it, in any letter case.

use crate::board::{Color, Role, Square};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    English,
    German,
    French,
}

/// Meanings, each with its word in each language.
pub type Table<T> = &'static [(T, [&'static str; 3])];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Command {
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
    Author,
    /// Where it is from, or its title or award.
    Source,
    /// The rest of the line has no bearing on the problem.
    Remark,
    Unsupported,
}

pub const COMMANDS: Table<Command> = &[
    (Command::Begin, ["BeginProblem", "AnfangProblem", "DebutProbleme"]),
    (Command::Next, ["NextProblem", "WeiteresProblem", "ASuivre"]),
    (Command::End, ["EndProblem", "EndeProblem", "FinProbleme"]),
    (Command::Pieces, ["Pieces", "Steine", "Pieces"]),
    (Command::Forsyth, ["Forsyth", "Forsyth", "Forsyth"]),
    (Command::Array, ["InitialGameArray", "PartieAnfangsStellung", "PositionInitialePartie"]),
    (Command::Stipulation, ["Stipulation", "Forderung", "Enonce"]),
    (Command::Option, ["Option", "Option", "Option"]),
    (Command::Condition, ["Condition", "Bedingung", "Condition"]),
    (Command::Twin, ["Twin", "Zwilling", "Jumeau"]),
    (Command::Zero, ["ZeroPosition", "NullStellung", "ZeroPosition"]),
    (Command::Author, ["Author", "Autor", "Auteur"]),
    (Command::Source, ["Origin", "Quelle", "Source"]),
    (Command::Source, ["Title", "Titel", "Titre"]),
    (Command::Source, ["Award", "Auszeichnung", "Prix"]),
    (Command::Remark, ["Remark", "Bemerkung", "Remarque"]),
    (Command::Remark, ["Protocol", "Protokoll", "Protocol"]),
    (Command::Remark, ["LaTeX", "LaTeX", "LaTeX"]),
    (Command::Unsupported, ["SStipulation", "SForderung", "SEnonce"]),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Switch {
    SetPlay,
    Duplex,
    HalfDuplex,
    WhiteToPlay,
    EnPassant,
    NoCastling,
    /// It only says how to search, how far, or what to print. It may be followed by a number.
    Harmless,
}

pub const OPTIONS: Table<Switch> = &[
    (Switch::SetPlay, ["SetPlay", "Satzspiel", "Apparent"]),
    (Switch::Duplex, ["Duplex", "Duplex", "Duplex"]),
    (Switch::HalfDuplex, ["HalfDuplex", "HalbDuplex", "DemiDuplex"]),
    (Switch::WhiteToPlay, ["WhiteToPlay", "WeissBeginnt", "ApparentSeul"]),
    (Switch::EnPassant, ["EnPassant", "EnPassant", "EnPassant"]),
    (Switch::NoCastling, ["NoCastling", "KeineRochade", "SansRoquer"]),
    (Switch::Harmless, ["MaxSolutions", "MaxLoesungen", "MaxSolutions"]),
    (Switch::Harmless, ["MaxTime", "MaxZeit", "MaxTemps"]),
    (Switch::Harmless, ["StopOnShortSolutions", "StopNachKurzloesungen", "FinApresSolutionsCourtes"]),
    (Switch::Harmless, ["Try", "Verfuehrung", "Essais"]),
    (Switch::Harmless, ["Defence", "Widerlegung", "Defense"]),
    (Switch::Harmless, ["Variations", "Varianten", "Variantes"]),
    (Switch::Harmless, ["NoThreat", "OhneDrohung", "SansMenace"]),
    (Switch::Harmless, ["NoShortVariations", "OhneKurzVarianten", "SansVariantesCourtes"]),
    (Switch::Harmless, ["Intelligent", "Intelligent", "Intelligent"]),
    (Switch::Harmless, ["NoBoard", "OhneBrett", "SansEchiquier"]),
    (Switch::Harmless, ["MoveNumbers", "Zugnummern", "Trace"]),
    (Switch::Harmless, ["NoWk", "OhneWk", "SansRB"]),
    (Switch::Harmless, ["NoBk", "OhneSk", "SansRN"]),
    (Switch::Harmless, ["Beep", "Pieps", "Bip"]),
];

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

pub const TWINNINGS: Table<Twinning> = &[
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
pub const COLORS: Table<Option<Color>> = &[
    (Some(Color::White), ["White", "Weiss", "Blanc"]),
    (Some(Color::Black), ["Black", "Schwarz", "Noir"]),
    (None, ["Neutral", "Neutral", "Neutre"]),
];

/// A turn or a reflection of the board.
pub type Transform = fn(Square) -> Square;

/// Turns are anticlockwise, and a mirror exchanges the two corners that name it.
pub const ROTATIONS: [(&str, Transform); 3] =
    [("90", Square::rotate_270), ("180", Square::rotate_180), ("270", Square::rotate_90)];
pub const MIRRORS: [(&str, Transform); 4] = [
    ("a1<-->h1", Square::flip_horizontal),
    ("a1<-->a8", Square::flip_vertical),
    ("a1<-->h8", Square::flip_anti_diagonal),
    ("a8<-->h1", Square::flip_diagonal),
];

impl Language {
    /// The language whose first keyword this is.
    pub fn opened_by(word: &str) -> Option<Language> {
        let opens = |language: &Language| language.find(COMMANDS, word) == Some(Command::Begin);
        [Language::English, Language::German, Language::French]
            .into_iter()
            .find(opens)
            .filter(|_| word.len() > 2)
    }

    pub fn find<T: Copy>(self, table: Table<T>, word: &str) -> Option<T> {
        let keyword = |(_, words): &(T, [&'static str; 3])| words[self as usize];
        let starts = |entry: &&(T, _)| {
            keyword(entry).get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word))
        };
        let entries = Vec::from_iter(table.iter().filter(starts));
        let whole = entries.iter().find(|entry| keyword(entry).len() == word.len());
        whole.or(entries.first().filter(|_| entries.len() == 1)).map(|entry| entry.0)
    }

    /// The orthodox man of this name. In English, N is the nightrider.
    pub fn role(self, name: &str) -> Option<Role> {
        let letters = ["PSBRQK", "BSLTDK", "PCFTDR"][self as usize];
        letters.find(&name.to_ascii_uppercase()).filter(|_| name.len() == 1).map(|index| Role::ALL[index])
    }
}
