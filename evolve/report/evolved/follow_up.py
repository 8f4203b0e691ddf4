"""The order of what the report works out itself about a study of `evolve`. What comes first gets its time first."""

from engine.errors import UserError
from evolve.analysis.transfer import transfer
from evolve.evolution.explaining import TOLERANCE
from evolve.evolution.results import DiceResult, EvolveResult
from evolve.report.evolved.algorithms import compare_algorithms
from evolve.report.evolved.champions import Champions
from evolve.report.evolved.styles import game_keys, is_plain, style_changes, styles
from evolve.report.follow_up import PROFILES, TRANSFER, FollowUp, Work, profiles_section, transfer_sections
from evolve.report.parts import Section
from evolve.report.study import Study
from evolve.report.words import key_words

_MOST_SIMPLIFIED = 8


def _left_out(title: str, error: UserError) -> FollowUp:
    return FollowUp([Section(title, f"This is left out, because {str(error).rstrip('.')}.")])


def _elsewhere(champions: Champions, work: Work) -> FollowUp:
    """Each champion under the other values of the first swept setting."""
    study = champions.study
    are_plain = all(is_plain(study, run) for run in study.results)
    if not (study.is_over_targets or (are_plain and set(study.keys[:1]) & set(game_keys(study)))):
        return FollowUp()
    try:
        met = champions.meetings()
        found = style_changes(champions, met, work.folder) if are_plain else FollowUp()
    except UserError as error:
        other = f"Whether the {key_words(study.keys[0])} changes the best style"
        return _left_out(TRANSFER if study.is_over_targets else other, error)
    matrices = {place: transfer(own.values()) for place, own in met.items() if study.is_over_targets}
    return found._replace(sections=transfer_sections(study, matrices, work.folder), transfer=matrices)


def _profiles(champions: Champions, work: Work) -> FollowUp:
    study = champions.study
    try:
        profiles, whose = champions.profiles(), "the best seed's champion" if study.seeds > 1 else "the champion"
    except UserError as error:
        return _left_out(PROFILES, error)
    return FollowUp([profiles_section(study, profiles, work.folder, whose, TOLERANCE)], profiles=profiles)


def follow_up(study: Study[EvolveResult], work: Work) -> FollowUp:
    if study.are_all(DiceResult):
        return FollowUp()
    champions = Champions(study, work)
    searches, elsewhere = compare_algorithms(champions, work.folder), _elsewhere(champions, work)
    described, profiles = styles(champions, _MOST_SIMPLIFIED), _profiles(champions, work)
    return searches._replace(
        answer=[*searches.answer, *elsewhere.answer],
        remarks=described.remarks,
        sections=[*described.sections, *elsewhere.sections, *profiles.sections],
        transfer=elsewhere.transfer,
        profiles=profiles.profiles,
        exact=champions.exact,
    )
