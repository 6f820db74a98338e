//! The words of a roster that are no names: its headings, and the labels of rows that are no pupil.
//!
//! Each is written as its `words` run together. They are in English, French, German, Spanish,
//! Italian, Dutch and Portuguese.

use super::names::words;

/// What a column holds, as far as its heading tells.
#[derive(Clone, Copy, PartialEq)]
pub enum Column {
    Name,
    FirstName,
    /// As the `van der` of a Dutch name.
    Infix,
    LastName,
    SecondLastName,
    /// A number, a login or an address that is one pupil's alone.
    Identifier,
    Other,
}

const HEADINGS: [(Column, &str); 6] = [
    (
        Column::Name,
        "name names fullname displayname student students studentname studentfullname pupil pupils \
         pupilname learner learnername participant lastnamefirstname surnameforename eleve eleves \
         etudiant etudiants nom nomcomplet nomprenom nometprenom nomdeleleve schuler schulerin \
         schulername namevorname alumno alumnos alumnoa estudiante estudiantes nombre \
         nombrecompleto nombredelalumno nombredelestudiante apellidosynombre nombreyapellidos \
         alunno alunni studente studenti cognomeenome leerling leerlingen naam aluno alunos nome \
         nomecompleto nomedoaluno",
    ),
    (
        Column::FirstName,
        "first firstname firstnames givenname givennames forename forenames legalforename \
         studentfirstname prenom prenoms vorname voornaam roepnaam",
    ),
    (Column::Infix, "tussenvoegsel voorvoegsel"),
    (
        Column::LastName,
        "last lastname surname familyname legalsurname studentlastname nomdefamille nachname \
         familienname apellido apellidos apellido1 primerapellido apellidopaterno cognome \
         achternaam sobrenome apelido",
    ),
    (Column::SecondLastName, "apellido2 segundoapellido apellidomaterno"),
    (
        Column::Identifier,
        "id sid upn adno studentid pupilid userid idnumber studentnumber studentno pupilnumber \
         admissionnumber sisuserid sisloginid orgdefinedid username login email emailaddress mail \
         studentemail ine identifiant matricule courriel matrikelnummer correo matricula matricola \
         stamnummer leerlingnummer",
    ),
];

/// What gradebooks put where a name would be.
const LABELS: &str = "total totals totalstudents totalpupils points pointspossible date average \
    classaverage overallaverage studenttest teststudent manualposting muted moyenne \
    moyennedelaclasse summe gesamt durchschnitt totale media gemiddelde";

fn is_among(known: &str, key: &str) -> bool {
    known.split(' ').any(|word| word == key)
}

/// A figure beside it makes no difference, as in `Total: 28`.
pub fn is_label(text: &str) -> bool {
    let mut words = words(text);
    words.retain(|word| word.parse::<u64>().is_err());
    is_among(LABELS, &words.concat())
}

impl Column {
    pub fn headed(heading: &str) -> Self {
        let key = words(heading).concat();
        let found = HEADINGS.iter().find(|(_, known)| is_among(known, &key));
        found.map_or(Self::Other, |(column, _)| *column)
    }

    pub fn is_of_names(self) -> bool {
        matches!(self, Self::Name | Self::FirstName | Self::LastName)
    }
}
