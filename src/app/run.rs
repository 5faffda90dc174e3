//! The life of one job, as the page sees it.
//!
//! Invariant: news is taken only with the run's own ticket, and every start gets a new ticket, so a late
//! result can't land under newer data or settings.

use super::Shared;

pub type Ticket = u32;

#[derive(Clone, Debug, PartialEq)]
pub struct Run<Options, Output> {
    pub status: Status,
    /// What the workers were asked.
    pub asked: Option<Shared<Options>>,
    /// The result, or while the job runs the result so far.
    pub output: Option<Shared<Output>>,
    pub progress: Progress,
    ticket: Ticket,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Status {
    /// Not yet started for these data and settings.
    #[default]
    Due,
    Running,
    /// Running until the next result so far.
    Stepping,
    Paused,
    Stopped,
    Done,
    Failed(String),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Progress {
    pub stage: String,
    pub fraction: f64,
    /// Estimated from the pace of this stage, once it has one.
    pub seconds_left: Option<f64>,
}

/// What a running job says.
#[derive(Debug)]
pub enum News<Output> {
    Progress(Progress),
    Partial(Output),
    Done(Output),
    Failed(String),
}

/// What the user can ask of the job on show.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Command {
    /// Starts afresh.
    Run,
    /// Searches on from the formulas found so far.
    Continue,
    Pause,
    Resume,
    Step,
    Stop,
}

impl Status {
    /// Whether workers hold the job.
    pub fn is_live(&self) -> bool {
        matches!(self, Self::Running | Self::Stepping | Self::Paused)
    }

    /// The status after `command`, if that acts on the job that the workers hold.
    pub(super) fn after(&self, command: Command) -> Option<Self> {
        match command {
            _ if !self.is_live() => None,
            Command::Pause => Some(Self::Paused),
            Command::Resume => Some(Self::Running),
            Command::Step => Some(Self::Stepping),
            Command::Stop => Some(Self::Stopped),
            Command::Run | Command::Continue => None,
        }
    }
}

impl<Options, Output> Default for Run<Options, Output> {
    fn default() -> Self {
        Self { status: Status::Due, asked: None, output: None, progress: Progress::default(), ticket: 0 }
    }
}

impl<Options, Output> Run<Options, Output> {
    /// A run whose result is already known, as when it comes from a project file.
    pub fn finished(asked: Options, output: Shared<Output>) -> Self {
        Self {
            status: Status::Done,
            asked: Some(Shared::new(asked)),
            output: Some(output),
            ..Self::default()
        }
    }

    pub(super) fn start(&mut self, ticket: Ticket, asked: Shared<Options>) {
        (self.status, self.ticket, self.asked) = (Status::Running, ticket, Some(asked));
        self.progress = Progress::default();
    }

    /// A copy that no worker will report to.
    pub(super) fn at_rest(&self) -> Self {
        let status = match (&self.status, &self.output) {
            (status, Some(_)) if status.is_live() => Status::Stopped,
            (Status::Done | Status::Stopped, Some(_)) => self.status.clone(),
            _ => Status::Due,
        };
        Self { status, asked: self.asked.clone(), output: self.output.clone(), ..Self::default() }
    }

    pub(super) fn hear(&mut self, ticket: Ticket, news: News<Output>) {
        if ticket != self.ticket || !self.status.is_live() {
            return;
        }
        match news {
            News::Progress(progress) => self.progress = progress,
            News::Partial(output) => {
                self.output = Some(Shared::new(output));
                if self.status == Status::Stepping {
                    self.status = Status::Paused;
                }
            }
            News::Done(output) => (self.status, self.output) = (Status::Done, Some(Shared::new(output))),
            News::Failed(message) => self.status = Status::Failed(message),
        }
    }
}
