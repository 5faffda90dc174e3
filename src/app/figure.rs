//! An embedded figure: what its author chose, the snippets that say so, and what it tells its host.
//!
//! Invariant: [`Figure::read`] reads back whatever [`Figure::attributes`] writes. The element's attributes
//! and the frame's query parameters have the same names.

use super::project::{link, report::escaped};
use super::{EXAMPLES, Example, Job, Panel, Source, Status, Theme, Work};
use crate::table::ReadOptions;
use serde_json::{Value, json};

#[derive(Clone, Debug, PartialEq)]
pub struct Figure {
    pub lesson: Option<String>,
    pub example: Option<String>,
    pub job: Option<Job>,
    pub target: Option<String>,
    pub inputs: Option<Vec<String>>,
    pub theme: Theme,
    pub panels: Vec<Panel>,
    /// How to read the host's table, where it is ambiguous.
    pub reading: ReadOptions,
    /// The fragment of a link, for every other setting.
    pub view: Option<String>,
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum Error {
    #[error("This figure's {attribute} is \"{value}\", but it can only be one of: {known}.")]
    Unknown { attribute: &'static str, value: String, known: String },
    #[error("This figure's {0} isn't valid JSON of the right kind. See the manual on embedding.")]
    NotJson(&'static str),
    #[error("This figure's view is damaged. Copy the snippet again.")]
    DamagedView,
}

pub const JOBS: [(&str, Job); 2] = [("directions", Job::Directions), ("formulas", Job::Formulas)];
pub const THEMES: [(&str, Theme); 3] =
    [("auto", Theme::Auto), ("light", Theme::Light), ("dark", Theme::Dark)];
pub const PANELS: [(&str, Panel); 9] = [
    ("plot", Panel::Plot),
    ("findings", Panel::Findings),
    ("lesson", Panel::Lesson),
    ("run", Panel::Run),
    ("details", Panel::Details),
    ("question", Panel::Question),
    ("settings", Panel::Settings),
    ("data", Panel::Data),
    ("tools", Panel::Tools),
];

impl Default for Figure {
    fn default() -> Self {
        Self {
            lesson: None,
            example: None,
            job: None,
            target: None,
            inputs: None,
            theme: Theme::Auto,
            panels: vec![Panel::Plot, Panel::Findings, Panel::Lesson, Panel::Run],
            reading: ReadOptions::default(),
            view: None,
        }
    }
}

impl Figure {
    pub fn read(get: &dyn Fn(&str) -> Option<String>, fragment: &str) -> Result<Self, Error> {
        let panels = |names: String| {
            let names = names.split([' ', ',']).filter(|name| !name.is_empty());
            names.map(|name| named("show", &PANELS, name)).collect::<Result<_, _>>()
        };
        let inputs = |names: String| match names.starts_with('[') {
            true => serde_json::from_str(&names).map_err(|_| Error::NotJson("inputs")),
            false => Ok(names.split(',').map(|name| name.trim().into()).collect()),
        };
        let reading = |json: String| serde_json::from_str(&json).map_err(|_| Error::NotJson("reading"));
        Ok(Self {
            lesson: get("lesson"),
            example: get("example"),
            job: get("job").map(|name| named("job", &JOBS, &name)).transpose()?,
            target: get("target"),
            inputs: get("inputs").map(inputs).transpose()?,
            theme: get("theme").map_or(Ok(Theme::Auto), |name| named("theme", &THEMES, &name))?,
            panels: get("show").map_or(Ok(Self::default().panels), panels)?,
            reading: get("reading").map(reading).transpose()?.unwrap_or_default(),
            view: Some(fragment.trim_start_matches('#').into()).filter(|view: &String| !view.is_empty()),
        })
    }

    /// What the Embed dialog sets, apart from the view.
    pub fn attributes(&self) -> Vec<(&'static str, String)> {
        let panels: Vec<_> = self.panels.iter().map(|&panel| name_of(&PANELS, panel)).collect();
        let all = [
            ("lesson", self.lesson.clone()),
            ("job", self.job.map(|job| name_of(&JOBS, job).into())),
            ("target", self.target.clone()),
            ("theme", (self.theme != Theme::Auto).then(|| name_of(&THEMES, self.theme).into())),
            ("show", (self.panels != Self::default().panels).then(|| panels.join(" "))),
        ];
        all.into_iter().filter_map(|(name, value)| Some((name, value?))).collect()
    }

    /// The view of `work`, without the user's own table: a host passes that in.
    pub fn view_of(work: &Work) -> Option<String> {
        let mut work = work.clone();
        if !work.settings.source.is_replayable() {
            work.settings.source = Source::Example(String::new());
        }
        link::write(&work).ok()
    }

    /// The work to open. `hosted` is that of the host's table, as if the user had opened the file.
    pub fn work(&self, hosted: Option<Work>) -> Result<Work, Error> {
        let viewed = self.view.as_deref().map(|view| link::read(view).and_then(Result::ok));
        let viewed = viewed.map(|work| work.ok_or(Error::DamagedView)).transpose()?;
        let mut work = match (hosted, viewed) {
            (Some(mut hosted), Some(mut viewed)) => {
                viewed.settings.source = hosted.settings.source;
                (hosted.settings, hosted.view) = (viewed.settings, viewed.view);
                hosted
            }
            (Some(work), None) | (None, Some(work)) => work,
            (None, None) => {
                let ids: Vec<_> = EXAMPLES.iter().map(|example| (example.id, example)).collect();
                let chosen = self.example.as_ref().map(|id| named::<&Example>("example", &ids, id));
                chosen.transpose()?.unwrap_or(&EXAMPLES[0]).work()
            }
        };
        let settings = &mut work.settings;
        settings.job = self.job.unwrap_or(settings.job);
        if let Some(target) = self.target.clone().filter(|target| *target != settings.target) {
            settings.choose_target(target);
        }
        settings.inputs = self.inputs.clone().or(settings.inputs.take());
        Ok(work)
    }

    /// `app` is the address of the site's folder, and `src` that of the host's table.
    pub fn element_snippet(&self, app: &str, src: Option<&str>) -> String {
        let mut attributes: Vec<_> = src.map(|src| ("src", src.to_owned())).into_iter().collect();
        attributes.extend(self.attributes());
        attributes.extend(self.view.clone().map(|view| ("view", view)));
        let text: String =
            attributes.iter().map(|(name, value)| format!(" {name}=\"{}\"", escaped(value))).collect();
        format!(
            "<script src=\"{}embed.js\" defer></script>\n<slopewise-figure{text}></slopewise-figure>",
            escaped(app)
        )
    }

    pub fn frame_snippet(&self, app: &str, height: u32) -> String {
        let query: String =
            self.attributes().iter().map(|(name, value)| format!("&{name}={}", in_query(value))).collect();
        let fragment = self.view.as_ref().map(|view| format!("#{view}")).unwrap_or_default();
        format!(
            "<iframe src=\"{}\" title=\"Slopewise figure\" width=\"100%\" height=\"{height}\" frameborder=\"0\" \
             loading=\"lazy\"></iframe>",
            escaped(&format!("{app}?embed{query}{fragment}")),
        )
    }
}

/// What the host hears once a job has ended.
pub fn result(work: &Work) -> Option<Value> {
    if work.status().is_live() || *work.status() == Status::Due {
        return None;
    }
    let mut result = json!({ "job": name_of(&JOBS, work.settings.job), "target": work.settings.target });
    match work.settings.job {
        Job::Directions => {
            let mut rules = Vec::new();
            for found in &work.directions.output.as_ref()?.inputs {
                rules.extend(found.model.iter().flat_map(|model| &model.rules).map(|rule| {
                    json!({ "input": found.input, "sign": rule.sign(), "rows": rule.rows, "text": rule.text })
                }));
            }
            result["rules"] = rules.into();
        }
        Job::Formulas => {
            let findings = work.formulas.output.as_ref()?;
            let members = findings.front.iter().map(|member| {
                json!({
                    "text": member.text, "size": member.size,
                    "trainScore": member.train_score, "testScore": member.test_score,
                })
            });
            result["front"] = members.collect();
            result["suggested"] = findings.suggested.into();
            result["positive"] = findings.positive.clone().into();
        }
    }
    Some(result)
}

pub fn named<T: Copy>(attribute: &'static str, known: &[(&str, T)], value: &str) -> Result<T, Error> {
    known.iter().find(|(name, _)| *name == value).map(|&(_, found)| found).ok_or_else(|| {
        let names: Vec<_> = known.iter().map(|&(name, _)| name).collect();
        Error::Unknown { attribute, value: value.into(), known: names.join(", ") }
    })
}

pub fn name_of<T: PartialEq>(known: &[(&'static str, T)], value: T) -> &'static str {
    known.iter().find(|(_, each)| *each == value).expect("every choice has a name").0
}

fn in_query(text: &str) -> String {
    percent_encoding::utf8_percent_encode(text, percent_encoding::NON_ALPHANUMERIC).to_string()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::table::{Column, Table};

    fn read(attributes: &[(&str, &str)]) -> Result<Figure, Error> {
        Figure::read(&|name| attributes.iter().find(|pair| pair.0 == name).map(|pair| pair.1.into()), "")
    }

    #[test]
    fn attributes_read_back() {
        let figure = Figure {
            lesson: Some("pendulum".into()),
            job: Some(Job::Formulas),
            target: Some("mass, \"dry\"".into()),
            theme: Theme::Dark,
            panels: vec![Panel::Tools, Panel::Plot],
            ..Figure::default()
        };
        let attributes = figure.attributes();
        let pairs: Vec<_> = attributes.iter().map(|(name, value)| (*name, value.as_str())).collect();
        assert_eq!(read(&pairs), Ok(figure));
    }

    #[test]
    fn a_wrong_attribute_is_named() {
        for (name, value, cause) in [
            ("job", "slopes", "directions, formulas"),
            ("show", "plot pie", "\"pie\""),
            ("inputs", "[x", "inputs"),
            ("example", "nothing", "pendulum"),
        ] {
            let error = read(&[(name, value)]).and_then(|figure| figure.work(None)).unwrap_err();
            assert!(error.to_string().contains(cause), "{error}");
        }
    }

    #[test]
    fn names_stay_text_in_snippets() {
        let figure = Figure { target: Some("\"><script>&x=#".into()), ..Figure::default() };
        assert_eq!(figure.element_snippet("/", None).matches('<').count(), 4);
        assert!(figure.frame_snippet("/", 500).contains("target=%22%3E%3Cscript%3E%26x%3D%23\""));
    }

    #[test]
    fn a_view_keeps_the_settings_of_an_own_table_but_not_its_rows() {
        let own = |secret| {
            let columns = ["a", "b", "c"].map(|name| Column::number(name, vec![1.0, 2.0, secret]));
            Work::of_own_table("own.csv".into(), Table::new(columns.into()).unwrap().into(), Job::Directions)
        };
        let views = [5.0, 7.0].map(|secret| {
            let mut work = own(secret);
            work.settings.choose_target("a".into());
            Figure::view_of(&work)
        });
        assert_eq!(views[0], views[1]);
        let work = Figure { view: views[0].clone(), ..Figure::default() }.work(Some(own(9.0))).unwrap();
        assert_eq!((work.settings.target.as_str(), work.table.unwrap().rows()), ("a", 3));
    }
}
